"""nightly.sh with a glossary: a full run, an idle night, and a night with one new day."""

import json
import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from figures import Figure
from lab import Archive, Lab, as_line
from measure import medians, output, time_ratio, timed

NIGHTLY = Path(__file__).resolve().parents[2] / "pipelines" / "nightly.sh"
GLOSSARY_TERMS = 5000


def day_of(article: dict) -> str:
    return article["publishTime"][:10]


def tagged_news(lab: Lab) -> list[dict]:
    pipeline = 'set -o pipefail; ingest "$1" | segment'
    return [json.loads(line) for line in output(["bash", "-c", pipeline, "tag", lab.records])]


def write_glossary(lab: Lab, articles: list[dict]) -> Path:
    """The commonest names, so that nearly every article gets notes."""
    names = Counter(entity["text"] for article in articles for entity in article["entities"])
    return lab.write("night-glossary.ndjson",
                     (as_line({"term": name, "abstract": f"{name}的解释。"})
                      for name, _ in names.most_common(GLOSSARY_TERMS)))


def put(archive: Archive, articles: list[dict], copies: int) -> None:
    with subprocess.Popen(archive.command("store", "put"), stdin=subprocess.PIPE) as store:
        assert store.stdin
        for copy in range(copies):
            store.stdin.writelines(f"{as_line(article | {'id': f'{copy}-' + article['id']})}\n"
                                   .encode() for article in articles)
    if store.returncode:
        raise subprocess.CalledProcessError(store.returncode, "store put")


def nights(lab: Lab, articles: list[dict], copies: int) -> Iterator[Figure]:
    archive = Archive(lab.scratch / f"night-{copies}.home", 0)
    last_day = max(map(day_of, articles))
    settings = [f"GAOKU_BIN={lab.build / 'bin'}", f"GAOKU_GLOSSARY={write_glossary(lab, articles)}",
                "GAOKU_LONE_EVENTS=yes"]

    def night(*options: str, today: str = last_day) -> float:
        return timed(archive.command(*settings, f"GAOKU_NOW={today}",
                                     os.fspath(NIGHTLY), *options)).cpu

    put(archive, [article for article in articles if day_of(article) < last_day], copies)
    first = night()
    put(archive, [article for article in articles if day_of(article) == last_day], copies)
    new_day = night()
    idle, = medians(night)
    full = night("--full")
    next_day = night(today=str(date.fromisoformat(last_day) + timedelta(1)))
    shutil.rmtree(archive.home)

    size = f"{len(articles) * copies:,} articles"
    yield Figure(f"The first night, {size}", first, " s")
    yield Figure(f"A full night, {size}", full, " s")
    yield Figure(f"An idle night, {size}", idle, " s", most=1)
    yield Figure(f"The same, a day later, {size}", next_day, " s", most=1)
    yield time_ratio(f"One new day against a full night, {size}", new_day, full, most=0.1)


def run(lab: Lab) -> Iterator[Figure]:
    articles = tagged_news(lab)
    for copies in (1, 10):
        yield from nights(lab, articles, copies)
