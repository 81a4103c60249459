"""Readhub's topics as a test of filing and grouping.

A topic is an event, with other outlets' headlines for it and earlier events of the same actors.
Every fourth event is withheld from filing, so that its headlines ought to stay unfiled.
"""

import json
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

# An earlier event is certainly another one if it is at least this old.
MIN_AGE = timedelta(days=31)


@dataclass(frozen=True)
class Topic:
    number: int
    name: str
    time: str
    headlines: list[str]
    earlier: list[str]

    @property
    def is_known(self) -> bool:
        return self.number % 4 < 3

    @property
    def rewordings(self) -> list[str]:
        return [title for title in self.headlines if title != self.name]


def read_topics(data: Path) -> list[Topic]:
    topics = []
    with (data / "events" / "readhub.ndjson").open(encoding="utf-8") as file:
        for number, row in enumerate(map(json.loads, file)):
            latest = datetime.fromisoformat(row["time"]) - MIN_AGE
            earlier = [event["title"] for event in row["earlier"]
                       if datetime.fromisoformat(event["time"]) <= latest]
            topics.append(Topic(number, row["name"], row["time"],
                                [headline["title"] for headline in row["headlines"]], earlier))
    return topics


def b_cubed(truth: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """The harmonic mean of each item's average precision and recall, as a percentage."""
    together, true_sizes, found_sizes = Counter(zip(truth, found)), Counter(truth), Counter(found)
    precision = sum(together[pair] / found_sizes[pair[1]] for pair in zip(truth, found))
    recall = sum(together[pair] / true_sizes[pair[0]] for pair in zip(truth, found))
    return 100 * 2 * precision * recall / (precision + recall) / len(truth)
