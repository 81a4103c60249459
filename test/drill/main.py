"""Kills a node under a load, and pipelines and workers at random. See docs/operations.md."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from archive import ROOT, Archive, Failure, as_lines, require
from faqs import kill_builds
from flows import kill_workers
from jobs import JOBS, Job, Newsroom, World
from serving import serve_through_changes

PARTS = ["nodes", "flows", "serving", "faq", *JOBS]
NODES = 3
AT_ONCE = 4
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
        require(len(stored) == len(expected), f"the count is wrong after node {node} died")
        require({a["id"]: a["content"] for a in stored} == expected, "an article is wrong")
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


def drill(options: argparse.Namespace, scratch: Path, cluster: str, mysql_url: str) -> bool:
    programs = options.build.resolve() / "bin"

    def passes(part: str, url: str) -> bool:
        folder = scratch / f"{part}_{'cluster' if url else 'sqlite'}"
        folder.mkdir()
        newsroom = Newsroom(random.Random(options.seed))
        victim = Archive(programs, folder / folder.name, url)
        world = World(newsroom, folder, [Archive(programs, folder / "witness"), victim], cluster,
                      scratch / "mariadb", mysql_url)
        try:
            if part == "nodes":
                result = lose_nodes(victim, newsroom, scratch / "cluster", 20000)
            elif part == "flows":
                with serving("redis", scratch / "redis") as victim.redis:
                    result = kill_workers(world, options.data)
            elif part == "serving":
                with serving("redis", folder / "redis") as victim.redis:
                    result = serve_through_changes(victim, rounds=5, answers=500)
            elif part == "faq":
                result = kill_builds(victim, newsroom.chance, options.kills)
            else:
                result = kill_often(world, JOBS[part], options.kills)
        except Failure as failure:
            print(f"not ok {folder.name}: {failure}", flush=True)
            return False
        print(f"ok {folder.name}: {result}", flush=True)
        return True

    alone = [passes(part, cluster) for part in ("nodes", "flows", "serving")
             if part in options.parts]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        runs = [pool.submit(passes, part, url)
                for url in (cluster, "") for part in ("faq", *JOBS) if part in options.parts]
    return all([*alone, *(run.result() for run in runs)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--data", type=Path, help="NDJSON, perhaps gzipped, for the part flows")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=random.randrange(10 ** 6))
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}; there are {', '.join(PARTS)}")
    print(f"seed {options.seed}", flush=True)
    nodes = 1 if set(options.parts) <= {"flows", "serving", "faq"} else NODES
    with (tempfile.TemporaryDirectory() as scratch,
          serving("opensearch", Path(scratch, "cluster"), str(nodes)) as cluster,
          serving("mariadb", Path(scratch, "mariadb")) as mysql_url):
        sys.exit(not drill(options, Path(scratch), cluster, mysql_url))


if __name__ == "__main__":
    main()
