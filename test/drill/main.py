"""Kills a node under a load, and each pipeline at random moments. See docs/operations.md."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from archive import ROOT, Archive, Failure, as_lines, require
from jobs import JOBS, Job, Newsroom, World

NODES = 3
KILLS_BETWEEN_RERUNS = 10


def control(server: str, *words: str | Path) -> str:
    return subprocess.check_output([ROOT / f"test/servers/{server}.sh", *words], text=True).strip()


@contextmanager
def serving(server: str, folder: Path, *words: str) -> Iterator[str]:
    folder.mkdir()
    try:
        yield control(server, "start", folder, *words)
    finally:
        control(server, "stop", folder)


def lose_nodes(archive: Archive, newsroom: Newsroom, servers: Path, count: int) -> str:
    """Each node dies in turn, so one of them is the cluster's manager."""
    expected = {}
    for node in map(str, range(1, NODES + 1)):
        articles = newsroom.articles(count)
        expected.update({article["id"]: article["content"] for article in articles})
        path = servers.parent / "load.ndjson"
        path.write_text(as_lines(articles), "utf-8")
        load = archive.start(["ingest.sh", str(path)])
        while load.poll() is None and int(archive.run("store", "count")) <= len(expected) - count:
            time.sleep(0.1)
        require(load.poll() is None, "the load ended before a node could be killed")
        control("opensearch", "kill-node", servers, node)
        require(load.wait() == 0, f"the load exited {load.returncode} when node {node} died")
        stored = archive.articles()
        require(len(stored) == len(expected) and {a["id"]: a["content"] for a in stored} == expected,
                f"articles were lost or doubled when node {node} died")
        control("opensearch", "start-node", servers, node)
        subprocess.run(["curl", "-sSf", "--noproxy", "*", "-o", "/dev/null",
                        f"{archive.cluster.split(',')[0]}/_cluster/health"
                        f"?wait_for_status=green&wait_for_nodes={NODES}&timeout=10m"], check=True)
    archive.run("store", "check")
    return f"{len(expected)} articles, each once"


def rerun(victim: Archive, witness: Archive, command: list[str]) -> float:
    seconds = victim.complete(command)
    require(victim.articles() == witness.articles(), "a rerun left other articles")
    require(victim.hot_words() == witness.hot_words(), "a rerun left other hot words")
    require(victim.graph() == witness.graph(), "a rerun left another graph")
    victim.run("store", "check")
    return seconds


def kill_often(world: World, job: Job, kills: int) -> str:
    """The witness gets the same work as the victim, on SQLite, and is never killed."""
    witness, victim = world.archives
    hot_words, graphs, ids = set(), set(), set()
    seconds, done, rounds = 0.0, 0, 0
    while done < kills:
        command = job(world)
        witness.complete(command)
        hot_words.add(witness.hot_words())
        graphs.add(witness.graph())
        if rounds % KILLS_BETWEEN_RERUNS:
            done += victim.kill_after(command, world.newsroom.chance.uniform(0, seconds))
            before, ids = ids, victim.ids()
            require(before <= ids <= witness.ids(), "an article was lost, or made up")
            require(victim.hot_words() in hot_words, "half the hot words were published")
            require(victim.graph() in graphs, "half a graph was published")
        if rounds % KILLS_BETWEEN_RERUNS == 0 or done == kills:
            seconds = rerun(victim, witness, command)
        rounds += 1
    return f"{done} kills, {len(witness.ids())} articles, each once"


def drill(options: argparse.Namespace, scratch: Path) -> None:
    programs = options.build.resolve() / "bin"
    newsroom = Newsroom(random.Random(options.seed))
    with (serving("opensearch", scratch / "cluster", str(NODES)) as cluster,
          serving("mariadb", scratch / "mariadb") as mysql_url):
        if "nodes" in options.parts:
            archive = Archive(programs, scratch / "nodes", cluster)
            print("nodes:", lose_nodes(archive, newsroom, scratch / "cluster", 20000), flush=True)
        for name in (name for name in JOBS if name in options.parts):
            for back_end, url in ("sqlite", ""), ("cluster", cluster):
                folder = scratch / f"{name}_{back_end}"
                folder.mkdir()
                archives = [Archive(programs, folder / "witness"),
                            Archive(programs, folder / folder.name, url)]
                world = World(newsroom, folder, archives, cluster, scratch / "mariadb", mysql_url)
                print(f"{name} on {back_end}: ", end="", flush=True)
                print(kill_often(world, JOBS[name], options.kills), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("parts", nargs="*", default=["nodes", *JOBS])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=random.randrange(10 ** 6))
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - {"nodes", *JOBS}:
        parser.error(f"no part is called {unknown.pop()}; there are nodes, {', '.join(JOBS)}")
    print(f"seed {options.seed}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            drill(options, Path(scratch))
        except Failure as failure:
            sys.exit(f"drill: {failure}")


if __name__ == "__main__":
    main()
