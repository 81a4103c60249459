"""What the benchmarks share: the programs, and inputs that are made once, when first wanted."""

import gzip
import json
import os
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from measure import MB, Command, output, timed, timed_with_memory

SOURCES = 50
MATERIAL_TYPES = ["TEXT", "VIDEO", "AUDIO", "PICTURE"]
ARTICLES_PER_EVENT = 4


@dataclass(frozen=True)
class Archive:
    """A store that the news was loaded into."""

    home: Path
    load_seconds: float
    load_megabytes: float = 0  # the peak memory of the load, where it was measured

    def command(self, *words: str) -> Command:
        return ["env", f"GAOKU_HOME={self.home}", *words]


def as_line(article: dict) -> str:
    return json.dumps(article, ensure_ascii=False, separators=(",", ":"))


def copy_of(article: dict, number: int) -> dict:
    url = {"url": f"{article['url']}?{number}"} if "url" in article else {}
    return {**article, "id": f"{article['id']}-{number}", **url}


def paragraphs(articles: Iterable[dict]) -> list[str]:
    return [article.get(name, "") for article in articles for name in ("title", "content")]


@dataclass
class Lab:
    build: Path
    data: Path
    scratch: Path
    notes: list[str] = field(default_factory=list)  # printed under the table
    seed: int = field(default_factory=lambda: int(os.environ.get("BENCH_SEED", "0")))
    tagged_archives: dict[int, Archive] = field(default_factory=dict)
    # The settings of a model that the user named, which enter() hides from the programs. Not its
    # key, since they are passed as arguments.
    embeddings: dict[str, str] = field(default_factory=lambda: {
        name: value for name, value in os.environ.items()
        if name.startswith("GAOKU_EMBEDDINGS_") and name != "GAOKU_EMBEDDINGS_KEY"})

    def enter(self) -> None:
        """Makes commands find these programs, and none of the user's settings or words."""
        for name in [name for name in os.environ if name.startswith("GAOKU_")]:
            del os.environ[name]
        os.environ.update(PATH=f"{self.build / 'bin'}:{os.environ['PATH']}", LC_ALL="C.UTF-8",
                          GAOKU_HOME=str(self.scratch / "home"), TMPDIR=str(self.scratch))

    def write(self, name: str, lines: Iterable[str]) -> Path:
        path = self.scratch / name
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        return path

    @cached_property
    def articles(self) -> list[dict]:
        with gzip.open(self.data / "news" / "xwlb.ndjson.gz") as file:
            return [json.loads(line) for line in file]

    def sample(self, megabytes: float) -> list[dict]:
        """Articles from all through the news, the same in every run, of about this size."""
        share = min(1, megabytes * MB / self.records.stat().st_size)
        return random.Random(0).sample(self.articles, round(share * len(self.articles)))

    def sample_text(self, megabytes: float) -> Path:
        return self.write(f"sample-{megabytes}.txt", paragraphs(self.sample(megabytes)))

    @cached_property
    def text(self) -> Path:
        return self.write("news.txt", paragraphs(self.articles))

    @cached_property
    def records(self) -> Path:
        return self.write("news.ndjson", map(as_line, self.articles))

    def write_tenfold(self, name: str, articles: list[dict]) -> Path:
        copies = (copy_of(article, number) for number in range(10) for article in articles)
        return self.write(name, map(as_line, copies))

    @cached_property
    def tenfold_records(self) -> Path:
        return self.write_tenfold("tenfold.ndjson", self.articles)

    def load(self, records: Path, home: Path) -> Archive:
        pipeline = 'set -o pipefail; ingest "$1" | GAOKU_HOME=$2 store put'
        return Archive(home, timed(["bash", "-c", pipeline, "load", records, home]).cpu)

    @cached_property
    def archive(self) -> Archive:
        return self.load(self.records, self.scratch / "news.home")

    @cached_property
    def tenfold_archive(self) -> Archive:
        return self.load(self.tenfold_records, self.scratch / "tenfold.home")

    @cached_property
    def tagged_articles(self) -> list[dict]:
        """The news with its words and entities, and with invented sources, types and events."""
        chance = random.Random(0)
        pipeline = 'set -o pipefail; ingest "$1" | segment'
        articles = list(map(json.loads, output(["bash", "-c", pipeline, "tag", self.records])))
        for number, article in enumerate(articles):
            article["source"] = f"日报{int(SOURCES ** chance.random())}"
            article["materialType"] = chance.choice(MATERIAL_TYPES)
            if chance.random() < 0.5:
                event = f"e{number // (2 * ARTICLES_PER_EVENT)}"
                article.update(archiveStatus="AI", relationEvent={"eventId": event})
        return articles

    @cached_property
    def tagged_events(self) -> Path:
        times = {article["relationEvent"]["eventId"]: article["publishTime"]
                 for article in self.tagged_articles if "relationEvent" in article}
        events = ({"id": id, "eventName": f"事件{id}", "eventTime": at} for id, at in times.items())
        return self.write("tagged-events.ndjson", map(as_line, events))

    def tagged_records(self, scale: int) -> Path:
        """The tagged news, `scale` times over. Each copy has its own id and URL."""
        path = self.scratch / f"tagged-{scale}.ndjson"
        copies = (copy_of(article, number)
                  for number in range(scale) for article in self.tagged_articles)
        return path if path.exists() else self.write(path.name, map(as_line, copies))

    def tagged_archive(self, scale: int) -> Archive:
        """A store of tagged_records(scale) and their events. Leave it as you find it."""
        if scale not in self.tagged_archives:
            empty = Archive(self.scratch / f"tagged-{scale}.home", 0)
            timed(empty.command("events", "add", str(self.tagged_events)))
            put = empty.command("store", "put", str(self.tagged_records(scale)))
            usage, peak = timed_with_memory(put)
            self.tagged_archives[scale] = Archive(empty.home, usage.cpu, peak)
        return self.tagged_archives[scale]
