"""Usage: fit_filing.py BUILD DATA [MODEL]

Fits the weights of the filing model, and writes them to MODEL. It prints how the model fares on
Readhub's topics when each fifth of them is left out of the fit. docs/filing.md has the method.
"""

import gzip
import json
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from readhub import Topic, read_topics

FOLDS = 5
REGULARISATION = 0.05
# The features whose names begin so can only count against a pair, and the others only for it.
AGAINST = ("bias", "conflict-", "lone-", "own-", "neither-", "only-")
# Taken from the bias after the fit. A wrong filing costs an editor more than a missed one.
CAUTION = 0.5
# Pairs of one broadcast are used only if they look alike, since the others teach nothing.
MIN_SHARED_BIGRAMS = 3


@dataclass(frozen=True)
class Pair:
    title: str
    name: str
    is_same: bool
    weight: float
    kind: str
    topics: tuple[int, ...] = ()  # the topics of the title and of the name, if it has any


Window = tuple[list[str], list[Pair]]


def readhub_windows(topics: list[Topic]) -> list[Window]:
    """Filing has the events' names as its window, and grouping has the articles' titles."""
    filing, grouping = [], []
    for topic in topics:
        for other in topics:
            both = (topic.number, other.number)
            filing += [Pair(title, other.name, topic is other, 1, "rewording", both)
                       for title in topic.rewordings]
            filing += [Pair(title, other.name, False, 1, "earlier", both)
                       for title in topic.earlier]
        own = (topic.number, topic.number)
        weight = 2 / max(1, len(topic.headlines) - 1)
        grouping += [Pair(a, b, True, weight, "outlets", own)
                     for a, b in combinations(topic.rewordings, 2)]
        grouping += [Pair(a, b, False, weight, "outlets", own)
                     for a in topic.rewordings for b in topic.earlier]
    return [([topic.name for topic in topics], filing),
            ([title for topic in topics for title in topic.headlines], grouping)]


def labelled_windows(data: Path) -> list[Window]:
    """Each of these pairs is judged as if its name were the only event."""
    pairs = []
    for kind in ("silver", "distinct"):
        with (data / "pairs" / f"headlines-{kind}.ndjson").open(encoding="utf-8") as file:
            pairs += [Pair(row["a"], row["b"], row["same"], 1, kind)
                      for row in map(json.loads, file)]
    for line in Path(__file__).with_name("filing-pairs.txt").read_text("utf-8").splitlines():
        if line[0] != "#":
            title, name = line[2:].split("|")
            pairs.append(Pair(title, name, line[0] == "=", 5, "invented"))
    return [([pair.name], [pair]) for pair in pairs]


def broadcast_windows(data: Path) -> list[Window]:
    """Two items of one broadcast are nearly always two events, often with the same people."""
    def bigrams(text: str) -> set[tuple[str, str]]:
        return set(zip(text, text[1:]))

    days = defaultdict(list)
    with gzip.open(data / "news" / "xwlb.ndjson.gz") as file:
        for article in map(json.loads, file):
            days[article["publishTime"]].append(article["title"])
    return [(titles, [Pair(a, b, False, 0.03, "broadcast") for a, b in combinations(titles, 2)
                      if len(bigrams(a) & bigrams(b)) >= MIN_SHARED_BIGRAMS])
            for titles in days.values()]


def features_of(build: Path, windows: list[Window]) -> tuple[list[str], np.ndarray]:
    records = [record for headlines, pairs in windows for record in
               [{"window": headlines}, *({"title": p.title, "name": p.name} for p in pairs)]]
    printed = subprocess.run([build / "bench" / "filing_features"], check=True, text=True,
                             input="\n".join(map(json.dumps, records)), stdout=subprocess.PIPE)
    names, *rows = printed.stdout.splitlines()
    return names.split(), np.array([row.split() for row in rows], dtype=float)


def fit(names: list[str], features: np.ndarray, pairs: list[Pair]) -> np.ndarray:
    """Newton's method. A weight stops at 0 rather than take the sign that makes no sense."""
    truth = np.array([pair.is_same for pair in pairs])
    weight = np.array([pair.weight for pair in pairs])
    signs = np.array([-1 if name.startswith(AGAINST) else 1 for name in names])
    free = np.ones(len(names), dtype=bool)
    while True:
        used, model = features[:, free], np.zeros(len(names))
        for _ in range(12):
            chance = 1 / (1 + np.exp(-used @ model[free]))
            slope = used.T @ (weight * (chance - truth)) + REGULARISATION * model[free]
            curve = used.T @ (used * (weight * chance * (1 - chance))[:, None])
            model[free] -= np.linalg.solve(curve + REGULARISATION * np.eye(free.sum()), slope)
        if (signs * model >= 0).all():
            model[0] -= CAUTION
            return model
        free[np.argmin(signs * model)] = False


def cross_validate(names: list[str], features: np.ndarray, pairs: list[Pair]) -> np.ndarray:
    """The log-odds of each pair, from a model that saw neither it nor its title's topic."""
    fold_of = np.array([(pair.topics[0] if pair.topics else number) % FOLDS
                        for number, pair in enumerate(pairs)])
    odds = np.zeros(len(pairs))
    for fold in range(FOLDS):
        seen = fold_of != fold
        model = fit(names, features[seen], [pair for pair, kept in zip(pairs, seen) if kept])
        odds[~seen] = features[~seen] @ model
    return odds


def report(topics: list[Topic], pairs: list[Pair], odds: np.ndarray) -> None:
    best: dict[tuple[str, int, str], tuple[float, int]] = {}
    for pair, value in zip(pairs, odds):
        if pair.kind in ("rewording", "earlier") and topics[pair.topics[1]].is_known:
            key = (pair.kind, pair.topics[0], pair.title)
            best[key] = max(best.get(key, (-np.inf, 0)), (value, pair.topics[1]))
    filed = [(own, event) for (kind, own, _), (value, event) in best.items()
             if kind == "rewording" and value >= 0]
    right = sum(own == event for own, event in filed)
    wanted = sum(kind == "rewording" and topics[own].is_known for kind, own, _ in best)
    earlier = [value >= 0 for (kind, own, _), (value, _) in best.items()
               if kind == "earlier" and topics[own].is_known]
    print(f"precision {100 * right / len(filed):.1f}, recall {100 * right / wanted:.1f}, "
          f"earlier events filed {100 * np.mean(earlier):.1f}%")
    for kind in ("silver", "distinct", "invented", "broadcast"):
        wrong = [(value >= 0) != pair.is_same for pair, value in zip(pairs, odds)
                 if pair.kind == kind]
        print(f"{kind}: {sum(wrong)} of {len(wrong)} pairs wrong")


def main(build: Path, data: Path, output: Path | None = None) -> None:
    topics = read_topics(data)
    windows = readhub_windows(topics) + labelled_windows(data) + broadcast_windows(data)
    pairs = [pair for _, of_window in windows for pair in of_window]
    names, features = features_of(build, windows)
    report(topics, pairs, cross_validate(names, features, pairs))
    if output:
        lines = [f"{name} {weight:.3f}" for name, weight in zip(names, fit(names, features, pairs))]
        heading = "# The weights of the filing model, as test/bench/fit_filing.py wrote them."
        output.write_text("\n".join([heading, *lines, ""]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
