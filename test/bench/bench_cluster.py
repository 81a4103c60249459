"""Loading, reading, filtering and counting the news on OpenSearch, against the bare protocol."""

import http.client
import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench_store import COMMON, Query, count_by, draw_queries
from figures import Figure
from lab import Lab, as_line
from measure import MB, Command, medians, output, time_ratio, timed

SERVER = Path(__file__).parents[1] / "servers" / "opensearch.sh"
ARTICLES = "gaoku_material_storage"
PAGE = 1000
BODY = 5 * MB
FIELDS = {"url": "url", "entity": "entities.text", "source": "source",
          "event": "relationEvent.eventId", "type": "materialType"}


@dataclass(frozen=True)
class Node:
    url: str

    def ask(self, method: str, path: str, body: dict | None = None) -> bytes:
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"))
        connection.request(method, path, body and json.dumps(body),
                           {"Content-Type": "application/json"})
        with connection.getresponse() as reply:
            if reply.status != 200:
                raise OSError(f"{method} {path} answered {reply.status}")
            return reply.read()

    def command(self, *words: str | Path) -> Command:
        return ["env", f"GAOKU_STORE={self.url}", *words]

    def pages(self, count: int) -> Iterator[bytes]:
        """The cheapest scroll there is: in the order of the disk, and parsed by nobody."""
        page = self.ask("POST", f"/{ARTICLES}/_search?scroll=1m", {"size": PAGE, "sort": ["_doc"]})
        scroll = {"scroll_id": re.findall(rb'"_scroll_id":"(.*?)"', page[:2000])[0].decode()}
        yield page
        for _ in range(PAGE, count, PAGE):
            yield self.ask("POST", "/_search/scroll", {**scroll, "scroll": "1m"})
        self.ask("DELETE", "/_search/scroll", scroll)

    def require_count(self, index: str, count: int) -> None:
        if json.loads(self.ask("GET", f"/{index}/_count"))["count"] != count:
            raise OSError(f"{index} does not have all {count} articles")


@contextmanager
def started(folder: Path) -> Iterator[Node]:
    """With the optimising compiler, which the tests' server does without."""
    subprocess.run([SERVER, "install"], check=True)
    start = ["env", "OPENSEARCH_JAVA_OPTS=-Xms2g -Xmx2g", SERVER, "start", folder]
    try:
        yield Node(output(start)[0])
    finally:
        subprocess.run([SERVER, "stop", folder], check=True)


def prepare_bodies(lab: Lab, node: Node) -> list[Path]:
    """The very documents that gaoku sent, in the same order."""
    documents = {hit["_id"]: hit["_source"] for page in node.pages(len(lab.articles))
                 for hit in json.loads(page)["hits"]["hits"]}
    bodies = [bytearray()]
    for name in (article["id"] for article in lab.articles):
        if len(bodies[-1]) > BODY:
            bodies.append(bytearray())
        bodies[-1] += f'{as_line({"index": {"_id": name}})}\n{as_line(documents[name])}\n'.encode()
    paths = [lab.scratch / f"bulk-{number}.ndjson" for number in range(len(bodies))]
    for path, body in zip(paths, bodies):
        path.write_bytes(body)
    return paths


def load_by_gaoku(lab: Lab, node: Node) -> float:
    node.ask("DELETE", f"/{ARTICLES}_v*")
    seconds = timed(node.command("store", "put", lab.records)).wall
    node.require_count(ARTICLES, len(lab.articles))
    return seconds


def load_by_curl(lab: Lab, node: Node, bodies: list[Path], at_once: int) -> float:
    [model] = json.loads(node.ask("GET", f"/{ARTICLES}")).values()
    settings = {name: model["settings"]["index"][name]
                for name in ("analysis", "refresh_interval", "auto_expand_replicas")}
    curl: list[str | Path] = ["curl", "--no-progress-meter", "--parallel", "--parallel-immediate",
                              "--parallel-max", str(at_once)]
    for body in bodies:
        curl += ["--fail", "--noproxy", "*", "--header", "Content-Type: application/x-ndjson",
                 "--data-binary", f"@{body}", f"{node.url}/bare/_bulk?filter_path=errors", "--next"]
    start = time.perf_counter()
    node.ask("PUT", "/bare", {"settings": settings, "mappings": model["mappings"]})
    timed(curl[:-1])
    node.ask("POST", "/bare/_refresh")
    seconds = time.perf_counter() - start
    node.require_count("bare", len(lab.articles))
    node.ask("DELETE", "/bare")
    return seconds


def read_by_scroll(lab: Lab, node: Node) -> float:
    start = time.perf_counter()
    for _ in node.pages(len(lab.articles)):
        pass
    return time.perf_counter() - start


def rate_ratio(name: str, lab: Lab, ours: float, theirs: float, **bounds: float) -> Figure:
    rates = f"{len(lab.articles) / ours:,.0f} and {len(lab.articles) / theirs:,.0f} articles/s"
    return Figure(name, theirs / ours, "×", detail=rates, **bounds)


def compare(lab: Lab, node: Node) -> Iterator[Figure]:
    """The first rounds are not counted: the server is compiling itself."""
    load_by_gaoku(lab, node)
    bodies = prepare_bodies(lab, node)
    loads = (lambda: load_by_curl(lab, node, bodies, 1),
             lambda: load_by_curl(lab, node, bodies, len(os.sched_getaffinity(0))),
             lambda: load_by_gaoku(lab, node))
    medians(*loads, rounds=1)
    serial, parallel, put = medians(*loads)
    yield rate_ratio("`store put` against curl with prepared bodies", lab, put, serial, least=0.9)
    yield rate_ratio("The same, with a request of curl's on every core", lab, put, parallel)

    reads = (lambda: read_by_scroll(lab, node), lambda: timed(node.command("search")).wall,
             lambda: timed(node.command("store", "dump")).wall)
    medians(*reads, rounds=5)
    scroll, search, dump = medians(*reads, rounds=5)
    yield rate_ratio("`search` for everything against an unparsed scroll", lab, search, scroll,
                     least=0.5)
    yield rate_ratio("`store dump` against the same", lab, dump, scroll, least=0.5)


def aggregation(by: str, limit: int) -> dict[str, Any]:
    """`by` may name several dimensions, with commas between them."""
    first, _, rest = by.partition(",")
    inner = {"aggs": aggregation(rest, limit)} if rest else {}
    if first in FIELDS:
        return {first: {"terms": {"field": FIELDS[first], "size": limit}, **inner}}
    return {first: {"date_histogram": {"field": "publishTime", "calendar_interval": first,
                                       "time_zone": "Asia/Shanghai"}, **inner}}


def search_body(request: dict[str, Any]) -> dict[str, Any]:
    """What one would send by hand for a request that is written for peer_tantivy.py."""
    filters: list[dict] = [{"term": {"status": "ENABLE"}}]
    if "equals" in request:
        filters.append({"term": {FIELDS[request["equals"][0]]: request["equals"][1]}})
    if "window" in request:
        since, until = (1000 * seconds for seconds in request["window"])
        filters.append({"range": {"sortTime": {"gte": since, "lt": until}}})
    texts = [{"multi_match": {"type": "phrase", "query": word,
                              "fields": ["titleSmart^4", "subTitleSmart^2", "contentSmart"]}}
             for word in request.get("words", [])]
    query = {"bool": {"filter": filters, "should": texts, "minimum_should_match": len(texts[:1])}}
    if "by" in request:
        return {"query": query, "size": 0, "aggs": aggregation(request["by"], request["limit"])}
    if "limit" in request:
        return {"query": query, "size": request["limit"]}
    return {"query": query, "size": 0, "track_total_hits": True}


def curl_search(node: Node, query: Query) -> Command:
    return ["curl", "--silent", "--fail", "--noproxy", "*", "--header",
            "Content-Type: application/json", "--data", as_line(search_body(query.request)),
            f"{node.url}/{ARTICLES}/_search"]


def mean_seconds(pairs: list[tuple[Command, Command]]) -> list[float]:
    """The mean time of each side of some pairs of commands. The first round warms the server."""
    def measure(pair: tuple[Command, Command]) -> list[float]:
        measures = (lambda: timed(pair[0]).wall, lambda: timed(pair[1]).wall)
        medians(*measures, rounds=1)
        return medians(*measures)

    return [statistics.mean(side) for side in zip(*map(measure, pairs))]


def compare_queries(lab: Lab, node: Node) -> Iterator[Figure]:
    """The cluster's cache of whole answers is off, or repeated counts would measure only that."""
    timed(node.command("events", "add", lab.tagged_events))
    timed(node.command("store", "put", lab.tagged_records(1)))
    node.ask("PUT", f"/{ARTICLES}/_settings", {"index.requests.cache.enable": False})
    kinds = {**draw_queries(lab), "`--by quarter`": count_by("quarter", "quarter", 1000),
             "`--by day`": count_by("day", "day", 100_000),
             "`--by month,source`": count_by("month,source", "month,source", 10_000)}
    for name, queries in kinds.items():
        ours, theirs = mean_seconds([(node.command("search", *query.options),
                                      curl_search(node, query)) for query in queries])
        yield time_ratio(f"{name}, against curl", ours, theirs)
    exact, phrase = mean_seconds([(node.command("search", "--exact", *query.options),
                                   node.command("search", "--phrase", *query.options))
                                  for query in kinds[COMMON]])
    yield time_ratio("`--exact` against `--phrase`, a common word", exact, phrase, most=3)


def run(lab: Lab) -> Iterator[Figure]:
    with started(lab.scratch / "opensearch") as node:
        yield from compare_queries(lab, node)
        yield from compare(lab, node)
