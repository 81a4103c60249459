"""Runs benchmarks, and prints their figures as a Markdown table.

The benchmark NAME is the function run() of bench_NAME.py, which is handed a Lab and yields
Figures. To add one, write that file and add its name to NAMES.
"""

import argparse
import importlib
import importlib.metadata
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from figures import Figure, markdown
from lab import Lab

NAMES = ["segment", "accuracy", "entities", "hotwords", "ingest", "store", "phrases", "search",
         "similar", "advice", "reload", "unchanged", "scaling", "cluster", "reindex", "filing",
         "stories", "night", "ik", "graph", "docflow", "crawl", "faq", "vectors", "media", "baidu",
         "workbook", "sheets", "pages", "feeds"]
PEERS = ["jieba", "rjieba", "onnxruntime", "tantivy", "trafilatura"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="run.sh", description="Measure speed and accuracy.")
    parser.add_argument("build", type=Path, help="the folder that has bin/")
    parser.add_argument("data", type=Path, help="the folder that has news/, seg/ and ner/")
    parser.add_argument("names", nargs="*", help=f"of {', '.join(NAMES)} (default: all)")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(NAMES):
        parser.error(f'no benchmark is called "{name}"; there are {", ".join(NAMES)}')
    if not (arguments.data / "news").is_dir():
        parser.error(f'"{arguments.data}" has no news/; docs/performance.md lists the data')
    return arguments


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = ", ".join(f"{peer} {importlib.metadata.version(peer)}" for peer in PEERS)
    return (f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()};"
            f" Python {platform.python_version()}, {versions}.")


def run_benchmark(name: str, lab: Lab, rows: list[tuple[str, Figure]]) -> bool:
    """Adds to the rows, and shows progress. A program that fails ends only this benchmark."""
    start = time.monotonic()
    try:
        for figure in importlib.import_module(f"bench_{name}").run(lab):
            print(f"{name}: {figure.name}: {figure.shown}", file=sys.stderr)
            rows.append((name, figure))
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{name}: could not finish: {error}", file=sys.stderr)
        return False
    print(f"{name}: took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return True


def main() -> int:
    arguments = parse_arguments()
    rows: list[tuple[str, Figure]] = []
    with tempfile.TemporaryDirectory(dir=arguments.build / "bench") as scratch:
        lab = Lab(arguments.build.resolve(), arguments.data.resolve(), Path(scratch).resolve())
        lab.enter()
        finished = [run_benchmark(name, lab, rows) for name in arguments.names or NAMES]
    print(f"\n{describe_machine()}\n\n{markdown(rows)}")
    for note in lab.notes:
        print(f"\n{note}")
    return 0 if all(finished) else 1


if __name__ == "__main__":
    sys.exit(main())
