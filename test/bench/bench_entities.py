"""segment with its tagger against jieba's posseg and the same network in ONNX Runtime."""

from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from lab import Lab, as_line, paragraphs
from measure import medians, megabytes, peer_rate, speed_ratio, timed, two_cores


def run(lab: Lab) -> Iterator[Figure]:
    articles = lab.sample(1)
    text = lab.write("tagged.txt", paragraphs(articles))
    records = lab.write("tagged.ndjson", map(as_line, articles))
    less_text = lab.sample_text(0.4)

    def tagging(*settings: str) -> float:
        return megabytes(text) / timed(["env", *settings, "segment", "--jobs=1", records]).cpu

    def jieba() -> float:
        return peer_rate("peer_jieba.py", "posseg", file=less_text)

    ours, posseg, onnx = medians(tagging, jieba, lambda: peer_rate("peer_onnx.py", file=text))
    yield speed_ratio("`segment` against jieba's `posseg`", ours, posseg, least=4)
    if "avx512_vnni" in Path("/proc/cpuinfo").read_text():
        older = medians(lambda: tagging("GAOKU_KERNEL=avx2"), jieba)
        yield speed_ratio("The same, kept to AVX2", *older, least=4)
    yield speed_ratio("`segment` against ONNX Runtime", ours, onnx, least=2)
    yield two_cores("`segment`", ["segment", *[records] * 4])
