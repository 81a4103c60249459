"""archive on pairs of headlines, and on the whole news.

Of each pair, `b` is the only event and the article `aId` the input. If GAOKU_EMBEDDINGS_URL was set
when the benchmarks began, the pairs are also filed with that model.
"""

import gzip
import json
import random
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path

from figures import Figure
from lab import Lab, as_line
from measure import output, timed
from readhub import Topic, b_cubed, read_topics

BUSY_DAY = "2026-03-02T12:00:00+08:00"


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
                                   ("distinct", "Pairs of two events", {"most": 2})]:
            share, counts = filed(lab, kind, articles, *command)
            yield Figure(f"{name} filed, {way}", share, "%", detail=counts,
                         **(target if way == "no model" else {}))


def headlines(lab: Lab, titles: list[tuple[str, Topic]]) -> Path:
    return lab.write("headlines.ndjson", (
        as_line({"id": str(number), "title": title, "publishTime": topic.time})
        for number, (title, topic) in enumerate(titles)))


def events_of(lab: Lab, known: list[Topic], titles: list[tuple[str, Topic]]) -> list[int | None]:
    """The number of the topic that each title is filed under."""
    events = lab.write("events.ndjson", (
        as_line({"id": str(topic.number), "eventName": topic.name, "eventTime": topic.time})
        for topic in known))
    articles = map(json.loads, output(["archive", "--events", events, headlines(lab, titles)]))
    return [int(article["relationEvent"]["eventId"]) if "relationEvent" in article else None
            for article in articles]


def on_readhub(lab: Lab) -> Iterator[Figure]:
    topics = read_topics(lab.data)
    known = [topic for topic in topics if topic.is_known]
    reworded = [(title, topic) for topic in topics for title in topic.rewordings]
    found = events_of(lab, known, reworded)
    right = sum(event == topic.number for event, (_, topic) in zip(found, reworded))
    yield Figure("Rewordings: precision", 100 * right / (len(found) - found.count(None)), "%",
                 least=98)
    yield Figure("Rewordings: recall", 100 * right / sum(topic.is_known for _, topic in reworded),
                 "%", least=85)
    earlier = list({title: topic for topic in known for title in topic.earlier}.items())
    wrong = len(earlier) - events_of(lab, known, earlier).count(None)
    yield Figure("Earlier events wrongly filed", 100 * wrong / len(earlier), "%", most=5,
                 detail=f"{wrong} of {len(earlier)}")
    titles = [(title, topic) for topic in topics for title in topic.headlines]
    groups = map(json.loads, output(["events", "suggest", headlines(lab, titles)]))
    group_of = {int(article): f"group {number}" for number, group in enumerate(groups)
                for article in group["articleIds"]}
    yield Figure("Grouping, B-cubed F", b_cubed([topic.number for _, topic in titles],
                                                [group_of.get(i, i) for i in range(len(titles))]),
                 "", least=90)


def at_volume(lab: Lab) -> Iterator[Figure]:
    """One busy day: the news moved to one date, and a tenth of its titles as the events."""
    def seconds(count: int) -> tuple[float, float]:
        articles = [{**article, "id": str(number), "publishTime": BUSY_DAY}
                    for number, article in zip(range(count), cycle(shuffled))]
        news = lab.write("busy.ndjson", map(as_line, articles))
        events = lab.write("events.ndjson", (
            as_line({"eventName": article["title"], "eventTime": BUSY_DAY})
            for article in articles[::10]))
        return (timed(["events", "suggest", news]).cpu,
                timed(["archive", "--events", events, news]).cpu)

    with gzip.open(lab.data / "news" / "wire.ndjson.gz") as file:
        shuffled = [*lab.articles, *map(json.loads, file)]
    random.Random(lab.seed).shuffle(shuffled)
    few, many = seconds(2000), seconds(20000)
    for task, name, most in [(0, "Grouping", 20), (1, "Filing under 2,000 events", 5)]:
        yield Figure(f"{name}: 20,000 articles of one day", many[task], " s", most=most,
                     detail="CPU time")
        yield Figure(f"{name}: against a tenth of that", many[task] / few[task], "×", most=15)


def run(lab: Lab) -> Iterator[Figure]:
    yield from on_readhub(lab)
    yield from accuracy(lab)
    yield from at_volume(lab)
    chosen = lab.articles[::4]
    events = lab.write("events.ndjson", (
        as_line({"eventName": article["title"], "eventTime": article["publishTime"]})
        for article in chosen))
    yield Figure("`archive` on the news", timed(["archive", "--events", events, lab.records]).cpu,
                 " s", detail=f"CPU time; {len(lab.articles)} articles, {len(chosen)} events")
