"""Three workers take the news ten times over through a flow, and are killed at random."""

import gzip
import json
import random
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from archive import ROOT, STAMPS, Archive, Record, require
from jobs import Newsroom, World

COPIES = 10
WORKERS = 3
BATCHES = 200
MOST_BETWEEN_KILLS = 10  # batches
FIELDS = ("id", "title", "content")
# It turns a record into none, one or two.
FUNCTION = """. as $article | .content | split("。") | .[1:3] | to_entries[]
              | {id: "\\($article.id)/\\(.key)", title: $article.title, sentence: .value}"""


def read_news(data: Path | None, newsroom: Newsroom) -> list[Record]:
    if not data:
        return newsroom.articles(2000)
    with (gzip.open if data.suffix == ".gz" else open)(data, "rb") as file:
        return [json.loads(line) for line in file]


def tenfold(news: list[Record]) -> Iterator[Record]:
    for number in range(COPIES * len(news)):
        article = news[number % len(news)]
        yield {"id": f"{number:08}", **{name: article.get(name, "") for name in FIELDS[1:]}}


def load_table(world: World, news: list[Record]) -> None:
    with subprocess.Popen([ROOT / "test/servers/mariadb.sh", "sql", world.mariadb],
                          stdin=subprocess.PIPE, text=True) as client:
        print("CREATE DATABASE flows CHARACTER SET utf8mb4; USE flows; CREATE TABLE news",
              "(id CHAR(8) PRIMARY KEY, title TEXT, content MEDIUMTEXT); BEGIN;", file=client.stdin)
        for row in islice(tenfold(news), len(news)):
            values = ",".join(f"X'{row[name].encode().hex()}'" for name in FIELDS)
            print(f"INSERT INTO news VALUES ({values});", file=client.stdin)
        for copy in range(1, COPIES):
            print(f"INSERT INTO news SELECT LPAD(id + {copy * len(news)}, 8, '0'), title, content",
                  f"FROM news WHERE id < '{len(news):08}';", file=client.stdin)
        print("COMMIT;", file=client.stdin)
    require(client.returncode == 0, "the table could not be loaded")


def read_table(world: World) -> list[Record]:
    query = ("SELECT HEX(id), HEX(title), HEX(sentence) FROM flows.sentences "
             "ORDER BY _batch, _place")
    rows = subprocess.check_output([ROOT / "test/servers/mariadb.sh", "sql", world.mariadb],
                                   input=query, text=True).splitlines()
    return [dict(zip(("id", "title", "sentence"),
                     (bytes.fromhex(cell).decode() for cell in row.split("\t")))) for row in rows]


@dataclass
class Crew:
    archive: Archive
    chance: random.Random
    kills: int = 0

    def start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(["docflow", "worker", "--lease=2s"], env=self.archive.environment())

    def status(self, run: str) -> Record:
        return self.archive.records("docflow", "status", run)[0]

    def endure(self, flow: Path) -> None:
        """Kills keep pace with the batches, so that a slow machine gets through them too."""
        run = self.archive.records("docflow", "submit", str(flow))[0]["id"]
        workers, kills_before, due = [self.start() for _ in range(WORKERS)], self.kills, 1
        try:
            while (status := self.status(run))["state"] == "RUNNING" and status["percent"] < 100:
                time.sleep(self.chance.uniform(0, 0.5))
                require(all(worker.poll() is None for worker in workers), "a worker exited")
                if status["batchesDone"] < due:
                    continue
                victim = self.chance.randrange(WORKERS)
                workers[victim].kill()
                workers[victim].wait()
                workers[victim] = self.start()
                self.kills += 1
                due = status["batchesDone"] + self.chance.randint(1, MOST_BETWEEN_KILLS)
            status = self.archive.records("docflow", "wait", run)[0]
            require(status["done"] == status["documents"], "the counts are wrong")
            require(self.kills > kills_before, "the run ended before a worker could be killed")
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def kill_workers(world: World, data: Path | None) -> str:
    """From MariaDB to a file and to a table, and from a file to a collection."""
    archive, folder = world.archives[1], world.folder
    news, crew = read_news(data, world.newsroom), Crew(archive, world.newsroom.chance)
    with open(folder / "in.ndjson", "w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in tenfold(news))
    load_table(world, news)
    world.configure(f"[source cms]\nurl = {world.mysql_url}/flows\n")
    archive.run("docflow", "function", "publish", "sentences", stdin=FUNCTION)
    piped = archive.run("jq", "-c", FUNCTION, folder / "in.ndjson")
    expected = [json.loads(line) for line in piped.split("\n")[:-1]]
    require(expected != [], "the pipe printed nothing")

    def run(source: str, output: str) -> None:
        batch = max(1, COPIES * len(news) // BATCHES)
        (folder / "f.flow").write_text(f"[flow]\nbatch = {batch}\n[input]\n{source}\n[op it]\n"
                                       f"function = sentences\n[output]\n{output}\n")
        crew.endure(folder / "f.flow")

    run("source = cms\ntable = news", "file = out.ndjson")
    require((folder / "out.ndjson").read_text("utf-8") == piped, "the file is not the pipe's")
    run("source = cms\ntable = news", "source = cms\ntable = sentences")
    require(read_table(world) == expected, "the table is not the pipe's")
    run("file = in.ndjson", "collection = sentences")
    dumped = archive.run("store", "dump", "-c", "sentences").split("\n")[:-1]
    stored = [{name: value for name, value in json.loads(line).items()
               if name not in STAMPS | {"_collection"}} for line in dumped]
    require(sorted(stored, key=lambda record: record["id"]) == expected,
            "the collection is not the pipe's")
    return (f"{crew.kills} kills, {COPIES * len(news)} documents three times, "
            f"{len(stored)} records equal to the pipe's")
