"""segment --fast against jieba and rjieba; its start and cores; a long line on both paths."""

import re
import sys
from collections.abc import Iterator

from figures import Figure
from lab import Lab
from measure import (MB, medians, peer, peer_rate, rate, speed_ratio, time_ratio, timed,
                     timed_with_memory, two_cores)

FAST = ["segment", "--fast", "--text"]


def speed(lab: Lab) -> Iterator[Figure]:
    sample = lab.sample_text(3)
    text, records, jieba, rjieba = medians(
        lambda: rate(*FAST, "--jobs=1", file=lab.text),
        lambda: rate("segment", "--fast", "--jobs=1", file=lab.records),
        lambda: peer_rate("peer_jieba.py", "cut", file=sample),
        lambda: peer_rate("peer_jieba.py", "rjieba", file=lab.text))
    yield speed_ratio("`--fast --text` against jieba's `cut`", text, jieba, least=56)
    yield speed_ratio("`--fast --text` against rjieba", text, rjieba, least=4)
    yield speed_ratio("`--fast` on records against jieba's `cut`", records, jieba)


def start(lab: Lab) -> Iterator[Figure]:
    line = lab.write("line.txt", ["记者今天走访了北京的几家书店。"])
    ours, jieba, python = medians(lambda: timed([*FAST, line]).cpu,
                                  lambda: timed(peer("peer_jieba.py", "cut", line)).cpu,
                                  lambda: timed([sys.executable, "-c", "pass"]).cpu, rounds=5)
    yield time_ratio("jieba's start against `segment`'s", jieba - python, ours, least=50)
    for name, file in [("one line", line), ("all the news", lab.text)]:
        _, peak = timed_with_memory([*FAST, "--jobs=2", file])
        yield Figure(f"`--fast --text`, memory for {name}", peak, " MB", most=30)


def long_line(lab: Lab) -> Iterator[Figure]:
    """The same 10 MB of Han characters, as one line and as ten."""
    step = MB // 3
    han = re.sub("[^\u4e00-\u9fff]", "", lab.text.read_text(encoding="utf-8"))[:10 * step]
    one = lab.write("one-line.txt", [han])
    ten = lab.write("ten-lines.txt", (han[at:at + step] for at in range(0, len(han), step)))
    for command in [FAST, ["segment", "--text"]]:
        name = f"`{' '.join(command[1:])}`, a 10 MB line"
        whole, peak = timed_with_memory([*command, "--jobs=1", one])
        apart = timed([*command, "--jobs=1", ten])
        yield time_ratio(f"{name}: time against ten of 1 MB", whole.cpu, apart.cpu, most=1.5)
        yield Figure(f"{name}: memory", peak, " MB", most=100)


def run(lab: Lab) -> Iterator[Figure]:
    yield from speed(lab)
    yield from start(lab)
    yield two_cores("`--fast --text`", [*FAST, *[lab.text] * 5])
    yield two_cores("`--fast` on records", ["segment", "--fast", *[lab.records] * 3])
    yield from long_line(lab)
