"""How time and memory grow from the news to ten times the news."""

from collections.abc import Iterator

from figures import Figure
from lab import Lab, as_line
from measure import Command, time_ratio, timed_with_memory

SEGMENT = ["segment", "--jobs=1"]  # with more, the peak varies by a tenth from run to run


def growth(name: str, small: Command, large: Command) -> Iterator[Figure]:
    """The small run is the middle one of three, since it is short enough to be noisy."""
    before, least = sorted(timed_with_memory(small) for _ in range(3))[1]
    after, most = timed_with_memory(large)
    yield time_ratio(f"`{name}`: time at ten times the data", after.cpu, before.cpu, most=12)
    yield Figure(f"`{name}`: memory at ten times the data", most / least, "×", most=1.1,
                 detail=f"{most:.3g} and {least:.3g} MB")


def filters(lab: Lab) -> dict[str, Command]:
    """Every twentieth headline is an event, and the glossary is one of idioms."""
    events = (as_line({"id": str(number), "eventName": a["title"], "eventTime": a["publishTime"]})
              for number, a in enumerate(lab.articles[::20]))
    return {
        "ingest": ["ingest"],
        "segment --fast": [*SEGMENT, "--fast"],
        "hotwords": ["hotwords"],
        "archive": ["archive", "--events", lab.write("events.ndjson", events)],
        "pedia": ["pedia", "--glossary", lab.data / "lexicon" / "idioms.ndjson.gz"],
    }


def run(lab: Lab) -> Iterator[Figure]:
    for name, words in filters(lab).items():
        yield from growth(name, [*words, lab.records], [*words, lab.tenfold_records])
    sample = lab.sample(2)  # the tagger would take minutes over all
    yield from growth("segment", [*SEGMENT, lab.write("few.ndjson", map(as_line, sample))],
                      [*SEGMENT, lab.write_tenfold("more.ndjson", sample)])
    yield time_ratio("A load: time at ten times the data", lab.tenfold_archive.load_seconds,
                     lab.archive.load_seconds, most=16)
