"""Usage: properties.py CHECK FILE...

The checks of properties.bats. jq would round numbers, so they are made here.
"""

import csv
import json
import re
import sys
from decimal import Decimal


def lines(path):
    with open(path, encoding="utf-8", newline="\n") as file:
        return [line.removesuffix("\n") for line in file]


def records(path):
    found = [json.loads(line, parse_float=Decimal, parse_int=Decimal) for line in lines(path)]
    assert found, f"{path} is empty"
    return found


def same(actual, expected, where):
    assert actual == expected, f"in {where!r}\nexpected: {expected!r}\n     got: {actual!r}"


def squeezed(text):
    return "".join(text.split())


def joins(text, cut):
    """Lines, and what segment --text made of them."""
    for line, words in zip(lines(text), lines(cut), strict=True):
        same(squeezed(words), squeezed(line), line)


def spells(path):
    for article in records(path):
        for field in "title", "content":
            words = [word.rpartition("/")[0] for word in article[field + "NLP"].split(" ")]
            same(squeezed("".join(words)), squeezed(article[field]), article["id"])


def placed(articles, spans, name):
    """Returns what lies between the spans, which are in order and do not overlap."""
    texts = {(a["id"], field): a[field] for a in articles for field in ("title", "content")}
    reached, between = dict.fromkeys(texts, 0), ""
    assert spans, "nothing was found"
    for span in spans:
        key, start, end = (span["id"], span["field"]), int(span["start"]), int(span["end"])
        assert reached[key] <= start < end <= len(texts[key]), span
        same(texts[key][start:end], span[name], span)
        between += texts[key][reached[key]:start]
        reached[key] = end
    return between + "".join(text[reached[key]:] for key, text in texts.items())


def tokens(source, path):
    same(squeezed(placed(records(source), records(path), "word")), "", "the text between words")


def entities(path):
    articles = records(path)
    placed(articles, [{"id": a["id"], **e} for a in articles for e in a["entities"]], "text")


# The glossary's terms, with the ways in which random_text.py spells them.
TERMS = {"北京": "北京", "国务院": "國務院", "广州": "廣州", "上海市": "上海市", "改革开放": "改革开放"}
# A vertex has its main name, and a note may be under a shipped alias.
NAMES = {*TERMS, *TERMS.values(), "上海", "北京市", "中华人民共和国國務院"}


def notes(path):
    seen = set()
    for article in records(path):
        for note in article["pedia"]:
            for start, end in note["positions"]:
                spelling = note["term"] if note.get("name") in TERMS else TERMS[note["term"]]
                same(article["content"][int(start):int(end)], spelling, article["id"])
                seen.add(note["term"])
    assert seen >= {"北京", "广州"}, seen


def offsets(path):
    """Those of vertex.csv, whose last character is included."""
    with open(path, encoding="utf-8", newline="") as file:
        found = [(row["name"], span) for row in csv.DictReader(file)
                 for span in re.findall(r"(\d+)-(\d+)", row["offset"])]
    assert found, "nothing was found"
    for name, (first, last) in found:
        assert name[int(first):int(last) + 1] in NAMES, (name, first, last)


def keeps(source, path):
    """The records come in order, each with its unknown fields in order."""
    for before, after in zip(records(source), records(path), strict=True):
        same(*([repr(field) for field in by_value(record).items() if field[0].startswith("x")]
               for record in (after, before)), before["id"])


def by_value(value):
    if isinstance(value, dict):
        return {name: by_value(member) for name, member in value.items()}
    if isinstance(value, list):
        return [by_value(item) for item in value]
    return value.as_integer_ratio() if isinstance(value, Decimal) else value


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
