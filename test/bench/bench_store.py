"""The embedded store's size, writing and queries, against tantivy, at two sizes of the news."""

import json
import os
import random
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta, timezone
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from figures import Figure
from lab import Archive, Lab, as_line, paragraphs
from measure import medians, megabytes, output, peer, time_ratio, timed, timed_with_memory

START_SECONDS = 0.01  # added to the times of tantivy, which is asked in a running process
SCALES = [int(scale) for scale in os.environ.get("BENCH_SCALES", "1 10").split()]
QUERIES_PER_KIND = 7
COMMON_WORDS = 50
MAX_RARE_WORD_ARTICLES = 5
WINDOW_DAYS = 7
ZONE = timezone(timedelta(hours=8))
STOP_WORDS = Path(__file__).parents[2] / "share" / "words" / "stop.txt"
HAN_WORD = re.compile("[\u4e00-\u9fff]{2,}")
# A superset of what the default match ignores: all but letters, digits and the ends of clauses.
TYPOGRAPHY = re.compile(r"[^\w，。\n]")

COMMON = "`--count`, a common word"


class Query(NamedTuple):
    """One question, as the options of `search` and as a request to peer_tantivy.py."""

    options: list[str]
    request: dict[str, Any]


def words_of(tagged: str) -> list[tuple[str, str]]:
    return [(word, tag) for word, _, tag in (item.rpartition("/") for item in tagged.split())]


def draw_words(lab: Lab, chance: random.Random) -> tuple[list[str], list[str]]:
    """Common and rare words, each in the same articles whether or not typography is ignored."""
    texts = ["\n".join(paragraphs([article])) for article in lab.tagged_articles]
    bare_texts = [TYPOGRAPHY.sub("", text) for text in texts]
    counts = Counter(word for article in lab.tagged_articles
                     for word in dict(words_of(article.get("contentNLP", "")))
                     if HAN_WORD.fullmatch(word))

    def draw(words: list[str], most: int) -> list[str]:
        suitable = (word for word in chance.sample(words, len(words))
                    if sum(word in text for text in texts)
                    == sum(word in text for text in bare_texts) <= most)
        return list(islice(suitable, QUERIES_PER_KIND))

    rare = [word for word, count in counts.items() if count <= MAX_RARE_WORD_ARTICLES]
    return (draw([word for word, _ in counts.most_common(COMMON_WORDS)], len(texts)),
            draw(rare, MAX_RARE_WORD_ARTICLES))


@cache
def stop_words() -> set[str]:
    lines = STOP_WORDS.read_text(encoding="utf-8").splitlines()
    return {word for line in lines if not line.startswith("#") for word in line.split()}


def fuzzy(text: str) -> Query:
    """tantivy is given the words that `--fuzzy` searches for."""
    [line] = output(["segment", "--fast"], as_line({"id": "query", "title": text}))
    words = [word for word, tag in dict(words_of(json.loads(line)["titleNLP"])).items()
             if word and tag != "w" and word not in stop_words()]
    return Query(["--fuzzy", "--limit=10", "--", text], {"words": words, "limit": 10})


def count_word(word: str) -> Query:
    return Query(["--count", word], {"words": [word]})


def count_in_window(word: str, article: dict) -> Query:
    first = date.fromisoformat(article["publishTime"][:len("2024-03-01")])
    since = int(datetime.combine(first, time(), ZONE).timestamp())
    last = first + timedelta(WINDOW_DAYS - 1)
    return Query(["--count", f"--since={first}", f"--until={last}", word],
                 {"words": [word], "window": [since, since + WINDOW_DAYS * 24 * 3600]})


def count_value(option: str, field: str, value: str) -> Query:
    return Query(["--count", option + value], {"equals": [field, value]})


def count_by(ours: str, theirs: str, rows: int = 20) -> list[Query]:
    return [Query([f"--by={ours}", f"--limit={rows}"], {"by": theirs, "limit": rows})]


def draw_queries(lab: Lab) -> dict[str, list[Query]]:
    chance = random.Random(lab.seed)
    articles = lab.tagged_articles

    def some(values: Iterable[Any]) -> list[Any]:
        return chance.sample([value for value in values if value], QUERIES_PER_KIND)

    common, rare = draw_words(lab, chance)
    urls = [f"{url}?0" for url in some(article.get("url") for article in articles)]
    names = some(entity["text"] for article in articles for entity in article.get("entities", [])
                 if HAN_WORD.fullmatch(entity["text"]))
    events = some(article.get("relationEvent", {}).get("eventId") for article in articles)
    passages = some(line for article in articles for line in article.get("content", "").split("\n")
                    if 100 <= len(line) <= 200)
    return {
        "`--where url=…`": [Query([f"--where=url={url}"], {"equals": ["url", url], "limit": 10})
                            for url in urls],
        "`--entity … --count`": [count_value("--entity=", "entity", name) for name in names],
        "`--where source=… --count`": [count_value("--where=source=", "source", article["source"])
                                       for article in some(articles)],
        "`--event … --count`": [count_value("--event=", "event", event) for event in events],
        "`--material-type … --count`": [
            count_value("--material-type=", "type", article["materialType"])
            for article in some(articles)],
        "`--by entities.text -n 20`": count_by("entities.text", "entity"),
        "`--by month`": count_by("month", "month", 1000),
        "`--by source -n 20`": count_by("source", "source"),
        "`--by relationEvent.eventId -n 20`": count_by("relationEvent.eventId", "event"),
        "`--by materialType`": count_by("materialType", "type"),
        COMMON: list(map(count_word, common)),
        "`--count`, a rare word": list(map(count_word, rare)),
        "`--count`, a common word in one week": list(map(count_in_window, common, some(articles))),
        "The best ten for a common word": [
            Query(["--sort=relevance", "--limit=10", word], {"words": [word], "limit": 10})
            for word in common],
        "`--fuzzy`, a headline": [fuzzy(article["title"]) for article in some(articles)],
        "`--fuzzy`, a paragraph": list(map(fuzzy, passages)),
    }


def search_seconds(archive: Archive, *options: str) -> float:
    command = archive.command("search", *options)
    return medians(lambda: timed(command).cpu)[0]


def mean_seconds(archive: Archive, queries: list[Query], *options: str) -> float:
    return statistics.mean(search_seconds(archive, *options, *query.options) for query in queries)


def agrees_on_name(archive: Archive, name: str, expected: int) -> bool:
    """tantivy counts one spelling, as --where does. --entity adds the aliases and short forms."""
    spelled, named = (int(output(archive.command("search", "--count", option))[0])
                      for option in (f"--where=entities.text={name}", f"--entity={name}"))
    return expected == spelled <= named


def agrees(archive: Archive, query: Query, answer: Any) -> bool:
    """Values with equal counts may be in either order, and the two rank hits differently."""
    field, value = query.request.get("equals", (None, None))
    if field == "entity":
        return agrees_on_name(archive, value, answer)
    if query.request.get("by") == "entity":
        return all(agrees_on_name(archive, name, count) for name, count in answer.items())
    rows = list(map(json.loads, output(archive.command("search", *query.options))))
    if "by" in query.request:
        counts = [row["count"] for row in rows if row["count"] and None not in row.values()]
        return sorted(counts) == sorted(answer.values())
    return answer == (len(rows) if "limit" in query.request else rows[0])


def folder_megabytes(folder: Path) -> float:
    return sum(megabytes(file) for file in folder.rglob("*") if file.is_file())


def compare_writing(lab: Lab, scale: int, index: Path) -> Iterator[Figure]:
    archive, records = lab.tagged_archive(scale), lab.tagged_records(scale)
    build_seconds = float(output(peer("peer_tantivy.py", "build", index, records))[-1])
    ours, theirs = folder_megabytes(archive.home), folder_megabytes(index)
    given = scale * megabytes(lab.records)
    yield Figure("Size against tantivy's", ours / theirs, "×",
                 detail=f"{ours:.0f} and {theirs:.0f} MB")
    yield Figure("Size against the input NDJSON", ours / given, "×", most=2,
                 detail=f"of {given:.0f} MB; tantivy's is {theirs / given:.2f}×")
    yield time_ratio("A first `store put`", archive.load_seconds, build_seconds, most=1)
    again = timed(archive.command("store", "put", str(records))).cpu
    yield time_ratio("An unchanged `store put` against the first", again, archive.load_seconds)


def compare_queries(archive: Archive, index: Path,
                    kinds: dict[str, list[Query]]) -> Iterator[Figure]:
    start = medians(lambda: timed(archive.command("search", "--version")).cpu, rounds=21)[0]
    yield Figure("The start of `search` alone", 1000 * start, " ms")
    ratios, strict_ratios, differing = [], [], []
    for name, queries in kinds.items():
        requests = "".join(f"{as_line(query.request)}\n" for query in queries)
        replies = list(map(json.loads, output(peer("peer_tantivy.py", "query", index), requests)))
        differing += [" ".join(query.options) for query, reply in zip(queries, replies)
                      if not agrees(archive, query, reply["answer"])]
        theirs = statistics.mean(reply["seconds"] for reply in replies)
        ours = mean_seconds(archive, queries)
        figure = time_ratio(name, ours, theirs + START_SECONDS, most=2)
        strict_ratios.append(ours / (theirs + start))
        ratios.append(figure.value)
        yield figure
    yield Figure("The geometric mean of those ratios", statistics.geometric_mean(ratios), "×",
                 most=1)
    yield Figure("The same, if tantivy is allowed only the start of `search`",
                 statistics.geometric_mean(strict_ratios), "×",
                 detail=f"from {min(strict_ratios):.3g}× to {max(strict_ratios):.3g}×")
    yield Figure("Queries whose counts differ from tantivy's", len(differing), most=0,
                 detail="; ".join(differing) or f"of {sum(map(len, kinds.values()))}")
    exact, phrase = (mean_seconds(archive, kinds[COMMON], mode) for mode in ("--exact", "--phrase"))
    yield time_ratio("`--exact` against `--phrase`, a common word", exact, phrase, most=3)


def query_megabytes(archive: Archive, kinds: dict[str, list[Query]]) -> float:
    return max(timed_with_memory(archive.command("search", *query.options))[1]
               for queries in kinds.values() for query in queries)


def growth(name: str, peaks: list[float]) -> Figure:
    return Figure(f"{name}: memory at {SCALES[-1]}× against {SCALES[0]}×", peaks[-1] / peaks[0],
                  "×", most=1.5, detail=f"{peaks[-1]:.0f} and {peaks[0]:.0f} MB")


def run(lab: Lab) -> Iterator[Figure]:
    kinds = draw_queries(lab)
    lab.notes.append(f"The queries of `store` were drawn with BENCH_SEED={lab.seed}.")
    for scale in SCALES:
        index = lab.scratch / f"tantivy-{scale}"
        index.mkdir()
        for figure in chain(compare_writing(lab, scale, index),
                            compare_queries(lab.tagged_archive(scale), index, kinds)):
            yield replace(figure, name=f"{scale}×: {figure.name}")
    if len(SCALES) == 1:
        return
    archives = [lab.tagged_archive(scale) for scale in SCALES]
    yield growth("`store put`", [archive.load_megabytes for archive in archives])
    yield growth("The queries", [query_megabytes(archive, kinds) for archive in archives])
