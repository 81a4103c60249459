"""Scores the entities that segment finds, by exact span.

usage: score_entities.py GOLD SEGMENT

GOLD has a line {"text", "entities": [{"start", "end", "type"}]} for each text.
"""

import json
import subprocess
import sys
from pathlib import Path

TYPES = {"person": "PERSON", "place": "POSITION", "org": "ORG"}


def spans(records: list[dict], kind: str) -> set[tuple[int, int, int]]:
    return {
        (number, entity["start"], entity["end"])
        for number, record in enumerate(records)
        for entity in record.get("entities", [])
        if entity["type"] == kind
    }


def f1(expected: set, found: set) -> float:
    return 200 * len(expected & found) / max(len(expected) + len(found), 1)


def score(gold: Path, segment: Path) -> dict[str, float]:
    """F1 in percent for "person", "place" and "org"."""
    expected = [json.loads(line) for line in gold.read_bytes().splitlines()]
    articles = "".join(
        json.dumps({"id": str(number), "content": record["text"]}) + "\n"
        for number, record in enumerate(expected)
    )
    run = subprocess.run([segment], input=articles.encode(), stdout=subprocess.PIPE, check=True)
    found = [json.loads(line) for line in run.stdout.splitlines()]
    if len(found) != len(expected):
        raise ValueError(f"segment gave {len(found)} records for {len(expected)}")
    return {name: f1(spans(expected, name), spans(found, kind)) for name, kind in TYPES.items()}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: score_entities.py GOLD SEGMENT")
    print(json.dumps(score(Path(sys.argv[1]), Path(sys.argv[2]))))
