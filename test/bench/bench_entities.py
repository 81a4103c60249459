"""segment with its tagger against jieba's posseg and the same network in ONNX Runtime."""

from collections.abc import Iterator

from figures import Figure
from lab import Lab, as_line, paragraphs
from measure import medians, megabytes, peer_rate, speed_ratio, timed, two_cores


def run(lab: Lab) -> Iterator[Figure]:
    articles = lab.sample(1)
    text = lab.write("tagged.txt", paragraphs(articles))
    records = lab.write("tagged.ndjson", map(as_line, articles))
    less_text = lab.sample_text(0.4)
    ours, posseg, onnx = medians(
        lambda: megabytes(text) / timed(["segment", "--jobs=1", records]).cpu,
        lambda: peer_rate("peer_jieba.py", "posseg", file=less_text),
        lambda: peer_rate("peer_onnx.py", file=text))
    yield speed_ratio("`segment` against jieba's `posseg`", ours, posseg, least=4)
    yield speed_ratio("`segment` against ONNX Runtime", ours, onnx, least=2)
    yield two_cores("`segment`", ["segment", *[records] * 4])
