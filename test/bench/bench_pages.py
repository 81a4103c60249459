"""ingest of saved pages: how right its stories, titles and times are, and its speed."""

import json
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from lab import Lab
from measure import medians, output, peer, time_ratio, timed

GRAM_LENGTH = 4


def squeezed(text: str | None) -> str:
    return "".join((text or "").split())


def grams(text: str | None) -> Counter[str]:
    letters = squeezed(text)
    return Counter(letters[at:at + GRAM_LENGTH] for at in range(len(letters) - GRAM_LENGTH + 1))


def f1(found: dict, gold: dict) -> float:
    ours, theirs = grams(found.get("content")), grams(gold["content"])
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def accuracy(articles: list[dict], stories: list[dict]) -> tuple[float, float, float]:
    """The mean F1 of the stories, and the shares of right titles and of dated pages, in percent."""
    pairs = list(zip(articles, stories, strict=True))
    titled = (squeezed(found.get("title")) == squeezed(gold["title"]) for found, gold in pairs)
    return (100 * statistics.fmean(f1(found, gold) for found, gold in pairs),
            100 * statistics.fmean(titled),
            100 * statistics.fmean(bool(found.get("publishTime")) for found in articles))


def trafilatura(job: str, pages: list[Path]) -> tuple[list[dict], float]:
    *records, seconds = output(peer("peer_trafilatura.py", job, *pages))
    return list(map(json.loads, records)), float(seconds)


def run(lab: Lab) -> Iterator[Figure]:
    folder = lab.scratch / "pages"
    folder.mkdir()
    timed(["tar", "-xf", lab.data / "pages" / "chinese-news.tar.xz", "-C", folder])
    with (lab.data / "pages" / "stories.ndjson").open(encoding="utf-8") as lines:
        stories = list(map(json.loads, lines))
    pages = [folder / story["file"] for story in stories]

    ours = accuracy(list(map(json.loads, output(["ingest", *pages]))), stories)
    theirs = accuracy(trafilatura("metadata", pages)[0], stories)
    names = [("Story F1", ""), ("Pages with their title", "%"), ("Pages with a time", "%")]
    for (name, unit), value, other in zip(names, ours, theirs):
        yield Figure(name, value, unit, least=90, detail=f"trafilatura: {other:.1f}{unit}")

    seconds, metadata, text = medians(lambda: timed(["ingest", *pages]).cpu,
                                      lambda: trafilatura("metadata", pages)[1],
                                      lambda: trafilatura("text", pages)[1])
    yield time_ratio("`ingest` of pages against trafilatura", metadata, seconds, least=10)
    yield time_ratio("The same, when trafilatura finds only the text", text, seconds, least=10)
