"""Writing the news as a workbook, against XlsxWriter and rust_xlsxwriter."""

from collections.abc import Iterator

from figures import Figure
from lab import Lab
from measure import medians, peer_rate, rate, speed_ratio, timed_with_memory

WRITE = ["search", "--format=xlsx", "--from"]


def run(lab: Lab) -> Iterator[Figure]:
    ours, python, rust = medians(lambda: rate(*WRITE, file=lab.records),
                                 lambda: peer_rate("peer_xlsx.py", "xlsxwriter", file=lab.records),
                                 lambda: peer_rate("peer_xlsx.py", "rust", file=lab.records))
    yield speed_ratio("`--format xlsx` against XlsxWriter", ours, python, least=1)
    yield speed_ratio("`--format xlsx` against rust_xlsxwriter", ours, rust, least=1)
    _, peak = timed_with_memory([*WRITE, lab.tenfold_records])
    yield Figure("Its memory at ten times the news", peak, " MB", most=30)
