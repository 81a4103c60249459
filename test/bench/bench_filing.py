"""archive on pairs of headlines, and on the whole news.

Of each pair, `b` is the only event and the article `aId` the input. If GAOKU_EMBEDDINGS_URL was set
when the benchmarks began, the pairs are also filed with that model.
"""

import gzip
import json
from collections.abc import Iterator
from datetime import date, timedelta

from figures import Figure
from lab import Lab, as_line
from measure import output, timed


def filed(lab: Lab, kind: str, articles: dict[str, dict], *command: str) -> tuple[float, str]:
    """The percentage, and the counts. Each pair is moved to a week of its own."""
    lines = (lab.data / "pairs" / f"headlines-{kind}.ndjson").read_text("utf-8").splitlines()
    pairs = {str(date(2000, 1, 1) + timedelta(weeks=week)): json.loads(line)
             for week, line in enumerate(lines)}
    events = lab.write("events.ndjson", (as_line({"eventName": pair["b"], "eventTime": day})
                                         for day, pair in pairs.items()))
    news = lab.write("pairs.ndjson", (as_line({**articles[pair["aId"]], "publishTime": day})
                                      for day, pair in pairs.items()))
    count = sum("relationEvent" in json.loads(line)
                for line in output([*command, "--events", events, news]))
    return 100 * count / len(pairs), f"{count} of {len(pairs)}"


def accuracy(lab: Lab) -> Iterator[Figure]:
    with gzip.open(lab.data / "news" / "wire.ndjson.gz") as file:
        articles = {article["id"]: article for article in [*lab.articles, *map(json.loads, file)]}
    ways = {"no model": ["archive"], "classic rules": ["archive", "--rules=classic"]}
    if "GAOKU_EMBEDDINGS_URL" in lab.embeddings:
        settings = [f"{name}={value}" for name, value in lab.embeddings.items()]
        ways["with the model"] = ["env", *settings, "archive"]
    else:
        lab.notes.append("filing: GAOKU_EMBEDDINGS_URL is not set, so no model was measured.")
    for way, command in ways.items():
        for kind, name, target in [("silver", "Pairs of one event", {"least": 90}),
                                   ("distinct", "Pairs of two events", {"most": 1})]:
            share, counts = filed(lab, kind, articles, *command)
            yield Figure(f"{name} filed, {way}", share, "%", detail=counts,
                         **(target if way == "no model" else {}))


def run(lab: Lab) -> Iterator[Figure]:
    yield from accuracy(lab)
    chosen = lab.articles[::4]
    events = lab.write("events.ndjson", (
        as_line({"eventName": article["title"], "eventTime": article["publishTime"]})
        for article in chosen))
    yield Figure("`archive` on the news", timed(["archive", "--events", events, lab.records]).cpu,
                 " s", detail=f"CPU time; {len(lab.articles)} articles, {len(chosen)} events")
