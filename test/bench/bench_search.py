"""The cost of search's ways of matching, at 1 and 10 times the news, for names drawn at random."""

import json
import random
import shutil
import statistics
from collections.abc import Iterator
from functools import partial

from figures import Figure
from lab import Archive, Lab
from measure import Command, medians, output, timed, timed_with_memory

SCALES = [1, 10]
DRAWS = 3
COMMON_NAMES = 100

# {a}, {b} and {c} stand for places, {person} for a person, and {file} for the news as NDJSON.
SEARCHES = {
    "The default matching": ["--count", "{a}"],
    "`--literal`": ["--literal", "--count", "{a}"],
    "`-q` with AND, OR and NOT": ["--count", "-q", "{a} AND ({b} OR {c}) NOT {person}"],
    "`-q` with fields": ["--count", "-q", "title:{a} source:(日报1 OR 日报2) -person:{person}"],
    "`-q` with NEAR/50": ["--count", "-q", "{person} NEAR/50 {a}"],
    "`--passages`, 100 hits": ["--passages", "--limit=100", "{a}"],
    "`--from`": ["--from={file}", "{a}"],
    "`--from --fuzzy`, the best ten": ["--from={file}", "--fuzzy", "--limit=10", "{a}{person}"],
}


def common_names(lab: Lab, kind: str) -> list[str]:
    count = lab.tagged_archive(1).command("search", "--by=entities.text", f"--entity-type={kind}",
                                          f"--limit={COMMON_NAMES}")
    names = [next(iter(json.loads(line).values())) for line in output(count)]
    return [name for name in names if name and name.isalpha()]


def cpu_seconds(command: Command) -> float:
    return timed(command).cpu


def alias_takes_effect(lab: Lab, name: str, alias: str) -> Figure:
    """Joins two names, and counts by them. The archive is copied, as its library is changed."""
    home = shutil.copytree(lab.tagged_archive(SCALES[-1]).home, lab.scratch / "alias.home")
    archive = Archive(home, 0)
    count = archive.command("search", "--count", f"--entity={name}")
    before = output(count)
    steps = [archive.command("wordlib", "alias", name, alias), count,
             archive.command("search", "--by=entities.text", "--limit=20")]
    seconds = [timed(step).wall for step in steps]
    if output(count) == before:
        raise OSError(f"the alias {alias} added no article to {name}")
    shutil.rmtree(home)
    return Figure(f"An alias takes effect, {SCALES[-1]}× the news", sum(seconds), " s", most=1,
                  detail="`wordlib alias`, `--entity` and `--by`: "
                  + ", ".join(f"{1000 * part:.0f}" for part in seconds) + " ms")


def run(lab: Lab) -> Iterator[Figure]:
    chance = random.Random(lab.seed)
    places, people = common_names(lab, "POSITION"), common_names(lab, "PERSON")
    draws = [dict(zip("abc", chance.sample(places, 3)), person=chance.choice(people))
             for _ in range(DRAWS)]
    for scale in SCALES:
        archive, file = lab.tagged_archive(scale), lab.tagged_records(scale)
        for name, words in SEARCHES.items():
            commands = [archive.command("search", *(word.format(file=file, **draw)
                                                    for word in words)) for draw in draws]
            seconds = medians(*(partial(cpu_seconds, command) for command in commands))
            _, peak = timed_with_memory(commands[0])
            yield Figure(f"{name}, {scale}× the news", 1000 * statistics.mean(seconds), " ms",
                         detail=f"{peak:.0f} MB of memory")
    yield alias_takes_effect(lab, *places[:2])
