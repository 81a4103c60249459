"""Words and entities against public labels, and the most frequent people in the news."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise

from figures import Figure
from lab import Lab
from measure import output
from score_entities import f1, score


def word_spans(lines: list[str]) -> set[tuple[int, int, int]]:
    return {(number, start, end) for number, line in enumerate(lines)
            for start, end in pairwise(accumulate(map(len, line.split()), initial=0))}


def words(lab: Lab) -> Iterator[Figure]:
    for file in sorted(lab.data.glob("seg/*.txt")):
        gold = file.read_text(encoding="utf-8").splitlines()
        text = "".join("".join(line.split()) + "\n" for line in gold)
        found = output(["segment", "--fast", "--text"], text)
        yield Figure(f"Word F1 on {file.stem}", f1(word_spans(gold), word_spans(found)), least=78.5)


def entities(lab: Lab) -> Iterator[Figure]:
    for file in sorted(lab.data.glob("ner/*.ndjson")):
        scores = score(file, lab.build / "bin" / "segment")
        yield Figure(f"People F1 on {file.stem}", scores["person"], least=82)
        yield Figure(f"Places F1 on {file.stem}", scores["place"], least=75)
        yield Figure(f"Organisations F1 on {file.stem}", scores["org"], least=76)


def frequent_people(lab: Lab) -> str:
    """No program can tell which of them are wrong, so they are listed for the reader."""
    people = Counter(entity["text"]
                     for line in output(["segment", "--fields=entities", lab.records])
                     for entity in json.loads(line)["entities"] if entity["type"] == "PERSON")
    names = "、".join(name for name, _ in people.most_common(40))
    return f"The 40 most frequent people in the news, of which at most 3 may be wrong: {names}"


def run(lab: Lab) -> Iterator[Figure]:
    yield from words(lab)
    yield from entities(lab)
    lab.notes.append(frequent_people(lab))
