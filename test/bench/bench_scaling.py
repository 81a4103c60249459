"""How time and memory grow from the news to ten times the news."""

from collections.abc import Iterator

from figures import Figure
from lab import Lab
from measure import Command, time_ratio, timed_with_memory

FILTERS = [["ingest"], ["segment", "--fast"], ["hotwords"]]


def growth(name: str, small: Command, large: Command) -> Iterator[Figure]:
    """The small run is the middle one of three, since it is short enough to be noisy."""
    before, least = sorted(timed_with_memory(small) for _ in range(3))[1]
    after, most = timed_with_memory(large)
    yield time_ratio(f"`{name}`: time at ten times the data", after.cpu, before.cpu, most=12)
    yield Figure(f"`{name}`: memory at ten times the data", most / least, "×", most=1.1,
                 detail=f"{most:.3g} and {least:.3g} MB")


def run(lab: Lab) -> Iterator[Figure]:
    for words in FILTERS:
        yield from growth(" ".join(words), [*words, lab.records], [*words, lab.tenfold_records])
    yield time_ratio("A load: time at ten times the data", lab.tenfold_archive.load_seconds,
                     lab.archive.load_seconds, most=16)
