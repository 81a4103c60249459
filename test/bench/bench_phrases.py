"""search against a plain scan: random literal queries, and phrases without their punctuation."""

import json
import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from figures import Figure
from lab import Lab
from measure import output

QUERIES = 300
PHRASES = 200
MARKS = "“”‘’\"'《》「」·•\\-— "
# Letters on both sides of a mark. A mark that stands between digits or Latin words is typed.
MARKED_PHRASE = re.compile(
    rf"\w{{1,5}}(?:(?:(?<![0-9A-Za-z])[{MARKS}]+|[{MARKS}]+(?![0-9A-Za-z])|(?<=[A-Za-z])-)"
    r"\w{1,5}){1,2}")
FIELDS = ["title", "subTitle", "content"]


def read_fold(build: Path) -> dict[int, int]:
    """The table that tools/mkfold.c wrote, for str.translate()."""
    deltas, pages = (build / "fold.c").read_text().split("fold_pages[0x1100]")
    pages = pages[:pages.index("};")]
    page_of = {index: page for page, index in enumerate(re.findall(r"\d+", pages))}
    fold = {}
    for index, offset, delta in re.findall(r"\[(\d+)\]\[(\d+)\] = (-?\d+)", deltas):
        code = page_of[index] * 256 + int(offset)
        fold[code] = code + int(delta)
    return fold


def random_queries(texts: list[str]) -> Iterator[str]:
    """One to eight characters of any kind. Some are reversed, and so mostly find nothing."""
    chance = random.Random(0)
    while True:
        text = chance.choice(texts)
        at = chance.randrange(len(text))
        query = text[at:at + chance.randint(1, 8)].strip().swapcase()
        if query and "\0" not in query:
            yield query[::-1] if chance.random() < 0.1 else query


def found_by(lab: Lab, query: str, *options: str) -> list[str]:
    lines = output(lab.archive.command("search", *options, "--fields=id", "--", query))
    return sorted(json.loads(line)["id"] for line in lines)


def unpunctuated_phrases(lab: Lab, texts: dict[str, str]) -> Figure:
    """An article has a phrase if it has the phrase as it was drawn, or as it is typed."""
    drawn = [found for text in texts.values() for found in MARKED_PHRASE.findall(text)]
    random.Random(lab.seed).shuffle(drawn)
    complete = hits = 0
    for phrase in list(dict.fromkeys(drawn))[:PHRASES]:
        typed = re.sub(f"[{MARKS}]", "", phrase)
        expected = {key for key, text in texts.items() if phrase in text or typed in text}
        missed = expected - set(found_by(lab, typed))
        hits += len(expected)
        complete += not missed
        if missed:
            lab.notes.append(f"{typed!r} misses {len(missed)} articles that have {phrase!r}.")
    return Figure("Phrases typed without punctuation that find every article", complete,
                  least=PHRASES, detail=f"{hits:,} articles")


def literal_queries(lab: Lab, texts: dict[str, str]) -> Figure:
    fold = read_fold(lab.build)
    folded = {key: text.translate(fold) for key, text in texts.items()}
    agreed = hits = 0
    for query in islice(random_queries(list(texts.values())), QUERIES):
        wanted = query.translate(fold)
        expected = sorted(key for key, text in folded.items() if wanted in text)
        found = found_by(lab, query, "--literal")
        hits += len(expected)
        if found == expected:
            agreed += 1
        else:
            lab.notes.append(f"For {query!r}, search has {len(found)}, the scan {len(expected)}.")
    return Figure("Literal queries that give just what a scan gives", agreed, least=QUERIES,
                  detail=f"{hits:,} hits")


def run(lab: Lab) -> Iterator[Figure]:
    articles = map(json.loads, output(["ingest", lab.records]))
    texts = {a["id"]: "\0".join(a.get(name, "") for name in FIELDS) for a in articles}
    yield literal_queries(lab, texts)
    yield unpunctuated_phrases(lab, texts)
