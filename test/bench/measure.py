"""Runs commands, and measures their time and memory."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from figures import Figure

Command = Sequence[str | Path]
MB = 1_000_000


class Usage(NamedTuple):
    cpu: float  # user and system seconds of all its threads and children
    wall: float


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: Command, stdout: int = subprocess.DEVNULL) -> Usage:
    cpu, wall = children_seconds(), time.perf_counter()
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stdout, check=True)
    return Usage(children_seconds() - cpu, time.perf_counter() - wall)


def timed_with_memory(command: Command) -> tuple[Usage, float]:
    """The peak is in MB. It comes from time(1), as a child of Python would count Python's."""
    with tempfile.NamedTemporaryFile("r") as report:
        usage = timed(["/usr/bin/time", "--format=%M", f"--output={report.name}", *command])
        return usage, int(report.read()) * 1024 / MB


def output(command: Command, text: str = "") -> list[str]:
    """The lines that a command prints when it is given the text."""
    run = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True)
    return [line.decode() for line in run.stdout.splitlines()]


def peer(script: str, *arguments: str | Path) -> Command:
    return [sys.executable, "-B", Path(__file__).with_name(script), *arguments]


def peer_rate(script: str, *arguments: str, file: Path) -> float:
    """MB per CPU-second of a peer in Python, which times its work without its start-up."""
    return megabytes(file) / float(output(peer(script, *arguments, file))[-1])


def rate(*command: str, file: Path) -> float:
    """MB per CPU-second of a whole run, start included."""
    return megabytes(file) / timed([*command, file]).cpu


def megabytes(file: Path) -> float:
    return file.stat().st_size / MB


def medians(*measures: Callable[[], float], rounds: int = 3) -> list[float]:
    """Takes the measures in turn, so that a slow spell of the machine falls on all of them."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results)]


def speed_ratio(name: str, ours: float, theirs: float, **bounds: float) -> Figure:
    return Figure(name, ours / theirs, "×", detail=f"{ours:.3g} and {theirs:.3g} MB/s", **bounds)


def time_ratio(name: str, above: float, below: float, **bounds: float) -> Figure:
    scale, unit = (1000, "ms") if above < 1 else (1, "s")
    detail = f"{above * scale:.3g} and {below * scale:.3g} {unit}"
    return Figure(name, above / below, "×", detail=detail, **bounds)


def two_cores(name: str, command: Command) -> Figure:
    one, two = medians(lambda: timed([*command, "--jobs=1"]).wall,
                       lambda: timed([*command, "--jobs=2"]).wall)
    return time_ratio(f"{name}, two cores against one", one, two, least=1.7)
