"""search --phrase against a plain scan of the folded text, for random queries."""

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
FIELDS = ["title", "subTitle", "content"]


def read_fold(build: Path) -> dict[int, int]:
    """The table that tools/mkfold.c wrote, for str.translate()."""
    deltas, pages = (build / "fold.c").read_text().split("fold_pages[0x1100]")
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


def run(lab: Lab) -> Iterator[Figure]:
    fold = read_fold(lab.build)
    articles = map(json.loads, output(["ingest", lab.records]))
    texts = {a["id"]: "\0".join(a.get(name, "") for name in FIELDS) for a in articles}
    folded = {key: text.translate(fold) for key, text in texts.items()}
    agreed = hits = 0
    for query in islice(random_queries(list(texts.values())), QUERIES):
        wanted = query.translate(fold)
        expected = sorted(key for key, text in folded.items() if wanted in text)
        lines = output(lab.archive.command("search", "--phrase", "--fields=id", "--", query))
        hits += len(expected)
        if sorted(json.loads(line)["id"] for line in lines) == expected:
            agreed += 1
        else:
            lab.notes.append(f"For {query!r}, search has {len(lines)}, the scan {len(expected)}.")
    yield Figure("Queries that give just what a scan gives", agreed, least=QUERIES,
                 detail=f"{hits:,} hits")
