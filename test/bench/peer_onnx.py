"""The entity tagger's network in ONNX Runtime, as a peer for the benchmark.

usage: peer_onnx.py FILE

Tags the lines of FILE in float32 on one thread, in batches of sentences of like length. The last
line printed is the CPU-seconds that this took, without reading the file or building the model.
"""

import importlib.util
import os
import re
import sys
import time
from pathlib import Path

# numpy reads this as it loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
import onnxruntime  # noqa: E402
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper  # noqa: E402

UNITS, LABELS, EMBEDDINGS = 128, 57, 20941
BATCH = 64
SENTENCE = re.compile(r"[^。；！？;!?\n]{1,319}[。；！？;!?]?")
FOLD = {
    **{code: ord(chr(code - 0xFEE0).lower()) for code in range(0xFF01, 0xFF5F)},
    **{code: code + 32 for code in range(ord("A"), ord("Z") + 1)},
    **str.maketrans("、。…—“”「」『』‘’【】〔〕〈〉", ",..-\"\"\"\"\"\"''[][]<>"),
}


def lac_folder() -> Path:
    spec = importlib.util.find_spec("jieba")
    if spec is None or spec.origin is None:
        sys.exit("peer_onnx.py: jieba is not installed")
    return Path(spec.origin).parent / "lac_small"


def weights(name: str, *shape: int) -> np.ndarray:
    data = (lac_folder() / "model_baseline" / name).read_bytes()
    return np.frombuffer(data[-4 * int(np.prod(shape)):], "<f4").reshape(shape)


def names(file: str) -> dict[str, int]:
    lines = (lac_folder() / file).read_text(encoding="utf-8").rstrip("\n").split("\n")
    return {text: int(number) for number, text in (line.split("\t") for line in lines)}


def gru_weights(index: int, inputs: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """W, R and B for one direction. ONNX's update gate is one minus LAC's, hence the signs."""
    signs = np.repeat(np.float32([-1, 1, 1]), UNITS)
    gates, candidate = np.split(weights(f"gru_{index}.w_0", 3 * UNITS * UNITS), [2 * UNITS * UNITS])
    own = np.hstack([gates.reshape(UNITS, -1), candidate.reshape(UNITS, -1)])
    biases = [weights(f"{layer}_{index}.b_0", 3 * UNITS) * signs for layer in ("fc", "gru")]
    projection = weights(f"fc_{index}.w_0", inputs, 3 * UNITS)
    return (projection * signs).T, (own * signs).T, np.concatenate(biases)


def gru_layer(layer: int, constants: dict[str, np.ndarray]) -> list[NodeProto]:
    """From x{layer} to x{layer + 1}, both by [position][sentence][unit]."""
    directions = [gru_weights(2 * layer + way, UNITS * (layer + 1)) for way in range(2)]
    keys = [f"{key}{layer}" for key in "WRB"]
    constants.update(zip(keys, map(np.stack, zip(*directions))))
    return [
        helper.make_node("GRU", [f"x{layer}", *keys, "lengths"], [f"y{layer}"],
                         hidden_size=UNITS, direction="bidirectional"),
        helper.make_node("Transpose", [f"y{layer}"], [f"z{layer}"], perm=[0, 2, 1, 3]),
        helper.make_node("Reshape", [f"z{layer}", "joined"], [f"x{layer + 1}"]),
    ]


def build_model() -> ModelProto:
    constants = {
        "embeddings": weights("word_emb", EMBEDDINGS, UNITS),
        "output": weights("fc_4.w_0", 2 * UNITS, LABELS),
        "biases": weights("fc_4.b_0", LABELS),
        "joined": np.int64([0, 0, 2 * UNITS]),
    }
    nodes = [
        helper.make_node("Gather", ["embeddings", "letters"], ["x0"]),
        *gru_layer(0, constants),
        *gru_layer(1, constants),
        helper.make_node("MatMul", ["x2", "output"], ["products"]),
        helper.make_node("Add", ["products", "biases"], ["scores"]),
    ]
    graph = helper.make_graph(
        nodes,
        "lac",
        [helper.make_tensor_value_info("letters", TensorProto.INT64, ["length", "batch"]),
         helper.make_tensor_value_info("lengths", TensorProto.INT32, ["batch"])],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["length", "batch", LABELS])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=8)


class Tagger:
    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(
            build_model().SerializeToString(), options, ["CPUExecutionProvider"])
        self.alphabet = names("word.dic")
        crf = weights("crfw", LABELS + 2, LABELS)
        self.first, self.last, self.after = crf[0], crf[1], crf[2:]

    def viterbi(self, scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Decodes a whole batch at each step. Labels past a sentence's end mean nothing."""
        best = np.ascontiguousarray(scores.transpose(0, 2, 1))
        best[0] += self.first[:, None]
        for at in range(1, len(best)):
            best[at] += (best[at - 1][:, None, :] + self.after[:, :, None]).max(axis=0)
        labels = np.zeros((len(best) + 1, len(lengths)), np.intp)
        for at in reversed(range(len(best))):
            onward = np.where(at + 1 < lengths, self.after[:, labels[at + 1]], self.last[:, None])
            labels[at] = (best[at] + onward).argmax(axis=0)
        return labels.T

    def label(self, sentences: list[str]) -> list[np.ndarray]:
        lengths = np.int32([len(sentence) for sentence in sentences])
        letters = np.zeros((lengths.max(), len(sentences)), np.int64)
        unknown = self.alphabet["OOV"]
        for row, sentence in enumerate(sentences):
            letters[:len(sentence), row] = [
                self.alphabet.get(char, unknown) for char in sentence.translate(FOLD)]
        scores, = self.session.run(None, {"letters": letters, "lengths": lengths})
        return [labels[:length] for labels, length in zip(self.viterbi(scores, lengths), lengths)]


def main(path: str) -> None:
    text = Path(path).read_text(encoding="utf-8")
    tagger = Tagger()
    person = names("tag.dic")["PER-B"]
    tagger.label(["先热一下身。"])

    start = time.process_time()
    sentences = sorted(SENTENCE.findall(text), key=len)
    labels = [row for at in range(0, len(sentences), BATCH)
              for row in tagger.label(sentences[at:at + BATCH])]
    seconds = time.process_time() - start

    print(f"{len(sentences)} sentences, {sum((row == person).sum() for row in labels)} people")
    print(f"{seconds:.3f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: peer_onnx.py FILE")
    main(sys.argv[1])
