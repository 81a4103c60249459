"""Suggestions, counts by several dimensions and saved searches, at two sizes of the news."""

import random
import shlex
import shutil
from collections.abc import Iterator

from bench_store import SCALES
from figures import Figure
from lab import Archive, Lab, as_line
from measure import Command, medians, timed

NEW_ARTICLES = 100
OPTIONS = [
    "--by month,source",
    "--by hour",
    "--by entities.text --entity-type person -n 20",
    "--by relationEvent.eventName -n 20",
    "--count --source 日报1,日报2",
    "--count --where source!=日报1",
    "--count --where sorce=日报1",
]


def cpu_figure(name: str, scale: int, command: Command) -> Figure:
    [seconds] = medians(lambda: timed(command).cpu)
    return Figure(f"{name}, {scale}× the news", seconds * 1000, " ms")


def misspelled_name(lab: Lab, chance: random.Random) -> str:
    names = sorted({entity["text"] for article in lab.tagged_articles
                    for entity in article.get("entities", []) if len(entity["text"]) >= 4})
    return chance.choice(names)[:-1] + "龘"


def saved_search(lab: Lab, scale: int, chance: random.Random) -> Iterator[Figure]:
    """Works on a copy of the store. A count leaves the mark, so each round has the same work."""
    home = shutil.copytree(lab.tagged_archive(scale).home, lab.scratch / "saved.home")
    archive = Archive(home, 0)
    look = archive.command("search", "--saved=china", "--new", "--count")
    timed(archive.command("search", "--save=china", "--limit=1000", "中国"))
    yield cpu_figure("`--saved --new` with nothing new", scale, look)
    start = chance.randrange(len(lab.tagged_articles) - NEW_ARTICLES)
    arrivals = ({**article, "id": f"new-{article['id']}"}
                for article in lab.tagged_articles[start:start + NEW_ARTICLES])
    timed(archive.command("store", "put", str(lab.write("new.ndjson", map(as_line, arrivals)))))
    yield cpu_figure(f"`--saved --new` after {NEW_ARTICLES} arrivals", scale, look)
    shutil.rmtree(home)


def run(lab: Lab) -> Iterator[Figure]:
    chance = random.Random(lab.seed)
    on_terminal = ["script", "--quiet", "--return", "/dev/null", "--command",
                   shlex.join(["search", misspelled_name(lab, chance)])]
    for scale in SCALES:
        archive = lab.tagged_archive(scale)
        yield cpu_figure("Near names for a misspelled one", scale, archive.command(*on_terminal))
        for options in OPTIONS:
            command = archive.command("search", *options.split())
            yield cpu_figure(f"`{options}`", scale, command)
        yield from saved_search(lab, scale, chance)
