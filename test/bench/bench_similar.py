"""The ranking of --fuzzy and --like on both back ends, and the cost of --like and --collapse."""

import gzip
import json
import math
import random
import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy

from bench_cluster import started
from bench_store import SCALES
from figures import Figure
from lab import Lab, as_line
from measure import Command, output, time_ratio, timed, timed_with_memory

HEADLINES = 1000
TIMED_ARTICLES = 7
COPIES = 10_000
BM25_K1, BM25_B = 1.2, 0.75

# Turns a program's words into a command that runs it on some store.
Store = Callable[..., Command]


def characters_and_bigrams(text: str) -> Iterator[str]:
    for run_of_letters in re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower()):
        yield from run_of_letters
        yield from map(str.__add__, run_of_letters, run_of_letters[1:])


def best_by_bm25(bodies: list[str], queries: list[str]) -> Iterator[int]:
    """The baseline: for each query, the position of the body that it ranks first."""
    wanted = {term for query in queries for term in characters_and_bigrams(query)}
    postings = defaultdict(list)
    lengths = numpy.zeros(len(bodies))
    for position, body in enumerate(bodies):
        counts = Counter(characters_and_bigrams(body))
        lengths[position] = counts.total()
        for term in counts.keys() & wanted:
            postings[term] += position, counts[term]
    norms = BM25_K1 * (1 - BM25_B + BM25_B * lengths / lengths.mean())
    arrays = {term: numpy.reshape(pairs, (-1, 2)).T for term, pairs in postings.items()}
    for query in queries:
        scores = numpy.zeros(len(bodies))
        for term in set(characters_and_bigrams(query)) & arrays.keys():
            places, frequencies = arrays[term]
            idf = math.log(1 + (len(bodies) - len(places) + 0.5) / (len(places) + 0.5))
            scores[places] += idf * frequencies / (frequencies + norms[places])
        yield int(scores.argmax())


def found_ids(store: Store, *options: str) -> list[str]:
    return [json.loads(line)["id"] for line in output(store("search", "--fields=id", *options))]


def fuzzy_accuracy(lab: Lab, name: str, news: list[dict],
                   stores: dict[str, Store]) -> Iterator[Figure]:
    """The weights were chosen on the articles at even positions, so only the others are asked."""
    articles = [article for article in news if article.get("title") and article.get("content")]
    bodies = [article["content"] for article in articles]
    titles = Counter(article["title"] for article in articles)
    unique = [article for article in articles[1::2] if titles[article["title"]] == 1]
    asked = random.Random(lab.seed).sample(unique, min(HEADLINES, len(unique)))
    best = best_by_bm25(bodies, [article["title"] for article in asked])
    baseline = 100 * statistics.mean(bodies[position] == article["content"]
                                     for position, article in zip(best, asked))
    untitled = lab.write("bodies.ndjson", (as_line({"id": str(position), "content": body})
                                           for position, body in enumerate(bodies)))
    for back_end, store in stores.items():
        timed(store("store", "put", f"--collection={name}", untitled))
        right = sum(bodies[int(first)] == article["content"] for article in asked
                    for first in found_ids(store, f"--collection={name}", "--fuzzy", "--limit=1",
                                           "--", article["title"]))
        yield Figure(f"`--fuzzy` ranks a headline's body first: {name}, {back_end}",
                     100 * right / len(asked), "%", least=round(baseline, 2),
                     detail=f"{right} of {len(asked)}")


def read_pairs(lab: Lab, kind: str) -> list[tuple[str, str]]:
    lines = (lab.data / "pairs" / f"headlines-{kind}.ndjson").read_text("utf-8").splitlines()
    return [(pair["aId"], pair["bId"]) for pair in map(json.loads, lines)]


def pair_accuracy(lab: Lab, back_end: str, store: Store, news: Path) -> Iterator[Figure]:
    timed(store("store", "put", news))
    same, distinct = read_pairs(lab, "silver"), read_pairs(lab, "distinct")
    both_ways = same + [(b, a) for a, b in same]
    found = sum(b in found_ids(store, "--like", a, "--limit=3") for a, b in both_ways)
    yield Figure(f"`--like` has the partner in its top three: {back_end}",
                 100 * found / len(both_ways), "%", least=90, detail=f"{found} of {len(both_ways)}")
    hits = map(json.loads, output(store("search", "--collapse", "--fields=id,_copies")))
    original = {copy: hit["id"] for hit in hits for copy in hit["_copies"]}

    def joined(pairs: list[tuple[str, str]]) -> int:
        return sum(original.get(a, a) == original.get(b, b) for a, b in pairs)

    yield Figure(f"`--collapse` joins two reports of one event: {back_end}", joined(same),
                 detail=f"of {len(same)}")
    yield Figure(f"`--collapse` joins two different events: {back_end}", joined(distinct), most=0,
                 detail=f"of {len(distinct)}")


def accuracy(lab: Lab) -> Iterator[Figure]:
    with gzip.open(lab.data / "news" / "wire.ndjson.gz") as file:
        wire = [json.loads(line) for line in file]
    news = lab.write("both.ndjson", map(as_line, lab.articles + wire))
    home = f"GAOKU_HOME={lab.scratch / 'similar.home'}"
    with started(lab.scratch / "similar.node") as node:
        stores: dict[str, Store] = {"SQLite": lambda *words: ["env", home, *words],
                                    "cluster": node.command}
        yield from fuzzy_accuracy(lab, "xwlb", lab.articles, stores)
        yield from fuzzy_accuracy(lab, "wire", wire, stores)
        for back_end, store in stores.items():
            yield from pair_accuracy(lab, back_end, store, news)


def times(lab: Lab, scale: int) -> Iterator[Figure]:
    search = lab.tagged_archive(scale).command("search")
    articles = random.Random(lab.seed).sample(lab.tagged_articles, TIMED_ARTICLES)
    kinds = {
        "`--like`": [["--like", f"{article['id']}-0"] for article in articles],
        "`--like --collapse`": [["--collapse", "--like", f"{a['id']}-0"] for a in articles],
        "`--fuzzy --collapse -n 10`": [["--fuzzy", "--collapse", "--limit=10", "--", a["title"]]
                                       for a in articles],
    }
    for name, queries in kinds.items():
        seconds = statistics.mean(timed([*search, *query]).cpu for query in queries)
        yield Figure(f"{scale}×: {name}", 1000 * seconds, " ms")
    plain, plain_peak = timed_with_memory(search)
    collapsed, peak = timed_with_memory([*search, "--collapse"])
    yield time_ratio(f"{scale}×: `--collapse` of every article, against listing them",
                     collapsed.cpu, plain.cpu)
    yield Figure(f"{scale}×: its extra memory for a hit",
                 round((peak - plain_peak) * 1e6 / (scale * len(lab.tagged_articles))), " bytes")


def growth_with_copies(lab: Lab) -> Iterator[Figure]:
    """Texts that all share their hashes are the worst case, whether or not they are copies."""
    body = next(article["content"] for article in lab.articles if len(article["content"]) > 400)
    kinds: dict[str, Callable[[int], str]] = {
        "copies": lambda number: f"{body}\n{chr(0x4e00 + number)}",
        "uses of a template": lambda number: f"{body}这是第{number}次会议。"}
    for name, text_of in kinds.items():
        seconds = []
        for count in COPIES // 10, COPIES:
            records = (as_line({"id": str(n), "content": text_of(n)}) for n in range(count))
            archive = lab.load(lab.write("copies.ndjson", records), lab.scratch / f"{name}-{count}")
            seconds.append(timed(archive.command("search", "--collapse", "--count")).cpu)
        yield time_ratio(f"`--collapse` of {COPIES:,} {name}, against a tenth of them",
                         seconds[1], seconds[0], most=15)


def run(lab: Lab) -> Iterator[Figure]:
    yield from accuracy(lab)
    for scale in SCALES:
        yield from times(lab, scale)
    yield from growth_with_copies(lab)
