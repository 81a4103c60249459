"""reindex --changed for a rare word against a full rebuild, on both back ends."""

import json
import statistics
import time
from collections.abc import Iterator

from bench_cluster import started
from figures import Figure
from lab import Lab
from measure import output, time_ratio

WORD = "人形机器人"
ROUNDS = 5
LARGE_LIBRARY = 500_000


def run_timed(place: list[str], *words: str) -> tuple[float, dict]:
    """By the clock, since a cluster does most of the work."""
    start = time.perf_counter()
    [counts] = output([*place, "reindex", *words])
    return time.perf_counter() - start, json.loads(counts)


def race(place: list[str], verb: str, holders: int) -> tuple[float, float]:
    """Seconds for a rebuild, and then for --changed after the word was added or removed."""
    rebuild, _ = run_timed(place)
    output([*place, "wordlib", verb, WORD])
    changed, counts = run_timed(place, "--changed")
    if counts["updated"] != holders:
        raise OSError(f"reindex --changed updated {counts['updated']} of {holders} articles")
    output([*place, "reindex", "--prune"])
    return rebuild, changed


def compare(lab: Lab, name: str, place: list[str], holders: int) -> Iterator[Figure]:
    output([*place, "store", "put", str(lab.records)])
    rounds = [race(place, ["add", "remove"][turn % 2], holders) for turn in range(ROUNDS)]
    yield time_ratio(f"{name}: a rebuild against `--changed`",
                     *map(statistics.median, zip(*rounds)), least=20)
    yield time_ratio(f"{name}: the same, right after the first load and rebuild", *rounds[0],
                     least=20)
    words = "".join(f"岚{number}港\n" for number in range(LARGE_LIBRARY))
    output([*place, "wordlib", "add"], words)
    yield time_ratio(f"{name}: the same, with {LARGE_LIBRARY:,} words in the library",
                     *race(place, ["add", "remove"][ROUNDS % 2], holders))


def run(lab: Lab) -> Iterator[Figure]:
    holders = sum(WORD in f"{article.get('title')} {article.get('content')}"
                  for article in lab.articles)
    yield Figure(f"Articles that hold {WORD}", 100 * holders / len(lab.articles), "%", most=0.5,
                 detail=f"{holders} of {len(lab.articles):,}")
    place = ["env", f"GAOKU_HOME={lab.scratch / 'reindex.home'}"]
    yield from compare(lab, "SQLite", place, holders)
    with started(lab.scratch / "reindex.opensearch") as node:
        place = ["env", f"GAOKU_HOME={lab.scratch / 'cluster.home'}", f"GAOKU_STORE={node.url}"]
        yield from compare(lab, "OpenSearch", place, holders)
