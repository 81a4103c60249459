"""A put and a reload of articles that are stored and unchanged, against the first one."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from lab import Archive, Lab
from measure import Command, medians, output, time_ratio, timed

INGEST_SCRIPT = Path(__file__).parents[2] / "pipelines" / "ingest.sh"


def median_seconds(command: Command) -> float:
    return medians(lambda: timed(command).cpu)[0]


def check_unchanged(archive: Archive, records: Path) -> None:
    """A dry run comes first, since other benchmarks share the store."""
    [counts] = map(json.loads, output(archive.command("store", "put", "--dry-run", str(records))))
    if counts["created"] or counts["updated"] or counts["conflicts"]:
        raise OSError(f"{records.name} would change the store: {counts}")


def puts(lab: Lab, scale: int) -> Iterator[Figure]:
    archive = lab.tagged_archive(scale)
    searched = lab.scratch / "searched.ndjson"
    with searched.open("wb") as file:
        subprocess.run(archive.command("search"), stdout=file, check=True)
    plain = lab.scratch / "plain.ndjson"
    with plain.open("wb") as file:
        subprocess.run(["jq", "-c", "del(.titleNLP, .contentNLP, .entities, .entityStamp)",
                        lab.tagged_records(scale)], stdout=file, check=True)
    inputs = {"tagged": lab.tagged_records(scale), "without words": plain, "searched": searched}
    for name, records in inputs.items():
        check_unchanged(archive, records)
        again = median_seconds(archive.command("store", "put", str(records)))
        yield time_ratio(f"A first `store put` against an unchanged one, {name}, at {scale}×",
                         archive.load_seconds, again, least=5)
    searched.unlink()
    plain.unlink()


def reload(lab: Lab, *options: str) -> Figure:
    archive = Archive(lab.scratch / f"reloaded{''.join(options)}.home", 0)
    command = archive.command(f"GAOKU_BIN={lab.build / 'bin'}", str(INGEST_SCRIPT), *options,
                              str(lab.records))
    first = timed(command).cpu
    return time_ratio(f"A first `{' '.join(['ingest.sh', *options])}` against a reload",
                      first, median_seconds(command), least=10)


def run(lab: Lab) -> Iterator[Figure]:
    yield reload(lab)
    yield reload(lab, "--split-digests")
    for scale in (1, 10):
        yield from puts(lab, scale)
