"""hotwords on records without words, against jieba and a Counter, and the cost of --distinctive."""

from collections.abc import Iterator

from figures import Figure
from lab import Lab, as_line
from measure import medians, peer_rate, rate, speed_ratio, time_ratio, timed


def run(lab: Lab) -> Iterator[Figure]:
    sample = lab.write("sample.ndjson", map(as_line, lab.sample(3)))
    ours, jieba = medians(lambda: rate("hotwords", "--top=100", file=lab.records),
                          lambda: peer_rate("peer_jieba.py", "hotwords", file=sample))
    yield speed_ratio("`hotwords` against jieba and a Counter", ours, jieba, least=25)

    command = ["hotwords", "--distinctive", "--top=100", str(sample)]
    large, small = medians(lambda: timed(lab.tenfold_archive.command(*command)).cpu,
                           lambda: timed(lab.archive.command(*command)).cpu)
    yield time_ratio("`hotwords --distinctive` beside ten times the archive", large, small, most=2)
