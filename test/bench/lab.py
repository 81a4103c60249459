"""What the benchmarks share: the programs, and inputs that are made once, when first wanted."""

import gzip
import json
import os
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from measure import MB, Command, timed


@dataclass(frozen=True)
class Archive:
    """A store that the news was loaded into."""

    home: Path
    load_seconds: float

    def command(self, *words: str) -> Command:
        return ["env", f"GAOKU_HOME={self.home}", *words]


def as_line(article: dict) -> str:
    return json.dumps(article, ensure_ascii=False, separators=(",", ":"))


def paragraphs(articles: Iterable[dict]) -> list[str]:
    return [article.get(name, "") for article in articles for name in ("title", "content")]


@dataclass
class Lab:
    build: Path
    data: Path
    scratch: Path
    notes: list[str] = field(default_factory=list)  # printed under the table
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
        copies = ({**article, "id": f"{article['id']}-{copy}"}
                  for copy in range(10) for article in articles)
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
