"""An archive under test: its programs, its pipelines, and what a user can see of it."""

import json
import os
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
STAMPS = {"createTime", "updateTime", "_version", "sourceReading"}

Record = dict[str, Any]


class Failure(Exception):
    """A promise was broken."""


def require(condition: bool, message: str) -> None:
    if not condition:
        raise Failure(message)


def as_lines(records: list[Record]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


@dataclass
class Archive:
    programs: Path
    home: Path
    cluster: str = ""
    redis: str = ""

    def environment(self) -> dict[str, str]:
        return {"PATH": f"{self.programs}:/usr/bin:/bin", "GAOKU_BIN": str(self.programs),
                "GAOKU_HOME": str(self.home), "GAOKU_STORE": self.cluster,
                "GAOKU_STORE_PREFIX": f"{self.home.name}_", "GAOKU_REDIS": self.redis}

    def run(self, *words: str | Path, stdin: str = "") -> str:
        done = subprocess.run(words, env=self.environment(), input=stdin, capture_output=True,
                              encoding="utf-8", check=False)
        require(done.returncode == 0, f"{words} exited {done.returncode}: {done.stderr}")
        return done.stdout

    def records(self, *words: str) -> list[Record]:
        return [json.loads(line) for line in self.run(*words).splitlines()]

    def start(self, command: list[str]) -> subprocess.Popen[bytes]:
        return subprocess.Popen([ROOT / "pipelines" / command[0], *command[1:]],
                                env=self.environment(), start_new_session=True)

    def complete(self, command: list[str]) -> float:
        """Runs a pipeline to its end, and returns the seconds that it took."""
        began = time.monotonic()
        self.run(ROOT / "pipelines" / command[0], *command[1:])
        return time.monotonic() - began

    def kill_after(self, command: list[str], seconds: float) -> bool:
        """False if the pipeline ended first."""
        process = self.start(command)
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            status = process.wait()
        require(status in (0, -signal.SIGKILL), f"{command} exited {status}")
        return status != 0

    def ids(self) -> set[str]:
        ids = [record["id"] for record in self.records("search", "--fields=id")]
        require(len(ids) == len(set(ids)), "an article is doubled")
        return set(ids)

    def articles(self) -> list[Record]:
        return [{name: value for name, value in article.items() if name not in STAMPS}
                for article in self.records("search", "--status=all")]

    def hot_words(self) -> str:
        return self.run("hotwords", "--show=nightly") if self.run("hotwords", "--saved") else ""

    def graph(self) -> str:
        folder = self.home / "graph"
        names = ["vertex.csv", "edge.csv"] if folder.is_symlink() else []
        return "".join((folder / name).read_text("utf-8") for name in names)
