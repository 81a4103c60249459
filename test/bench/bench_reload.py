"""Loading the news a second time, and after a load was killed."""

import subprocess
from collections.abc import Iterator

from figures import Figure
from lab import Archive, Lab, as_line
from measure import output

KILLS = 5


def dump(archive: Archive) -> set[str]:
    return set(output(archive.command("store", "dump")))


def recovers(lab: Lab, kill: int) -> bool:
    """`store put` is killed once it has taken a share of the news, and so cannot have finished."""
    archive = Archive(lab.scratch / f"killed-{kill}.home", 0)
    articles = lab.articles[:len(lab.articles) * kill // (KILLS + 1)]
    with subprocess.Popen(archive.command("store", "put"), stdin=subprocess.PIPE) as put:
        assert put.stdin
        put.stdin.write("".join(f"{as_line(article)}\n" for article in articles).encode())
        put.stdin.flush()
        put.kill()
    check = archive.command("store", "check")
    if subprocess.run(check, stdout=subprocess.DEVNULL).returncode:
        return False
    lab.load(lab.records, archive.home)
    return (not subprocess.run(check, stdout=subprocess.DEVNULL).returncode
            and output(archive.command("store", "count")) == [str(len(lab.articles))])


def run(lab: Lab) -> Iterator[Figure]:
    before = dump(lab.archive)
    again = lab.load(lab.records, lab.archive.home)
    yield Figure("Records that a second load changes", len(dump(again) - before), most=0,
                 detail=f"of {len(before):,}")
    yield Figure("Killed loads that pass `store check` and that a rerun completes",
                 sum(recovers(lab, kill + 1) for kill in range(KILLS)), least=KILLS)
