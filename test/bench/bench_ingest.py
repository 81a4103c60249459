"""ingest of NDJSON against jq."""

from collections.abc import Iterator

from figures import Figure
from lab import Lab
from measure import medians, rate, speed_ratio


def run(lab: Lab) -> Iterator[Figure]:
    ours, jq = medians(lambda: rate("ingest", file=lab.records),
                       lambda: rate("jq", "-c", ".", file=lab.records), rounds=5)
    yield speed_ratio("`ingest` against `jq -c .`", ours, jq, least=2)
