"""Random expressions, and the articles that a plain scan finds: scan_queries.py SEED N FILE

Writes the articles to FILE, and prints a line "IDS|EXPRESSION" for each of N expressions. Each is
made as a text together with a function that tests an article, so nothing here parses a query.
"""

import json
import random
import sys
from collections import namedtuple
from functools import cache

from scan_phrases import FIELDS, forgiven

ALPHABET = "中国國人⼈华美伊朗a6Ⅳ𠮷“”- ，\n"
SCOPES = {"": FIELDS, "title:": FIELDS[:2], "subtitle:": ["subTitle"], "content:": ["content"]}
VALUES = {"source": ("source", ["新华社", "人民日报", "岚江 日报"]),
          "type": ("materialType", ["TEXT", "VIDEO"]),
          "url": ("url", [f"https://example.org/{number}?a=b" for number in range(9)])}
# How tightly each form binds. An operand that binds less tightly than its place needs brackets.
OR, AND, NOT, NEAR, TERM = range(5)

Node = namedtuple("Node", "text level test")
converted = cache(forgiven)


def spans(text, term):
    chars, offsets = converted(text)
    key = converted(term)[0]
    return [(offsets[at], offsets[at + len(key) - 1] + 1)
            for at in range(len(chars)) if chars.startswith(key, at)]


def has_chain(article, field, operands, distances):
    """Each operand is a list of (fields, term)."""
    found = [[span for fields, term in operand if field in fields
              for span in spans(article[field], term)] for operand in operands]
    reached = found[0]
    for distance, candidates in zip(distances, found[1:]):
        reached = [(start, end) for start, end in candidates
                   if any(0 <= max(start - other[1], other[0] - end) <= distance
                          for other in reached)]
    return bool(reached)


class Maker:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.pick = self.chance.choice

    def text(self, longest):
        return "".join(self.chance.choices(ALPHABET, k=self.chance.randint(1, longest)))

    def article(self, key):
        return {"id": str(key), "title": self.text(8), "subTitle": self.text(4),
                "content": self.text(80), **{path: self.pick(values)
                                             for path, values in VALUES.values()}}

    def bracketed(self, text):
        return self.pick(["({})", "（{}）", "( {} )"]).format(text)

    def operand(self, node, level):
        needs_brackets = node.level < level or self.chance.random() < 0.1
        return self.bracketed(node.text) if needs_brackets else node.text

    def quoted(self, term):
        return self.pick(['"{}"', "“{}”", "「{}」"] + ["{}"] * 3 * (" " not in term)).format(term)

    def terms(self, most):
        """Returns an OR of terms in one scope, and the list of their (fields, term)."""
        scope = self.pick([*SCOPES, "", ""])
        terms = ["".join(self.chance.choices("中国人华美伊朗A6v𠮷", k=self.pick([1, 1, 2])))
                 for _ in range(self.chance.randint(1, most))]
        text = " OR ".join(map(self.quoted, terms))
        return (scope + (self.bracketed(text) if terms[1:] else text),
                [(SCOPES[scope], term) for term in terms])

    def chain(self, length):
        texts, operands = zip(*(self.terms(2) for _ in range(length)))
        distances = [self.pick([0, 1, 2, 5, 20]) for _ in texts[1:]]
        text = texts[0] + "".join(f" NEAR/{n} {more}" for n, more in zip(distances, texts[1:]))
        return Node(text, NEAR if distances else TERM,
                    lambda a: any(has_chain(a, field, operands, distances) for field in FIELDS))

    def value(self):
        name, (path, values) = self.pick(list(VALUES.items()))
        value = self.pick(values)
        return Node(name + self.pick(":：") + self.quoted(value), TERM, lambda a: a[path] == value)

    def node(self, depth):
        kind = self.pick([OR, AND, AND, NOT, TERM]) if depth else TERM
        if kind == TERM:
            length = self.pick([0, 1, 1, 2, 2, 3])
            return self.chain(length) if length else self.value()
        if kind == NOT:
            inner = self.node(depth - 1)
            return Node(self.pick(["NOT ", "-"]) + self.operand(inner, NOT), NOT,
                        lambda a: not inner.test(a))
        nodes = [self.node(depth - 1) for _ in range(self.pick([2, 2, 3]))]
        joint = " OR " if kind == OR else self.pick([" AND ", " ", "　"])
        return Node(joint.join(self.operand(node, kind) for node in nodes), kind,
                    lambda a: (any if kind == OR else all)(node.test(a) for node in nodes))


def main(seed, count, path):
    maker = Maker(seed)
    articles = [maker.article(key) for key in range(100, 250)]
    with open(path, "w") as file:
        file.writelines(json.dumps(article) + "\n" for article in articles)
    for _ in range(int(count)):
        node = maker.node(maker.pick([0, 1, 2, 3]))
        print(" ".join(a["id"] for a in articles if node.test(a)), node.text, sep="|")


if __name__ == "__main__":
    main(*sys.argv[1:])
