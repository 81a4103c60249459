"""Usage: names_agree.py SEED

Stores random articles, and changes the word library at random. After each change, the counts of
`search`, stored and piped, those of `hotwords` and the graph's edges must be the same.
"""
import collections
import csv
import json
import random
import subprocess
import sys

from marked_names import TYPES, articles

ARTICLES, CHANGES = 40, 14
NAMES = ["云岚", "云岚港", "青溪", "岚港集团", "陈望舒", "柯瓦奇", "安娜·柯瓦奇", "安娜・柯瓦奇", "王　岚", "王岚",
         "真主党", "黎真主党", "黎巴嫩真主党", "雲嵐"]
# An article that gives the full name counts this surname under it, but --entity finds both.
SURNAME = "柯瓦奇"


def run(*command, text=None, statuses=(0,)):
    done = subprocess.run(command, input=text, text=True, capture_output=True)
    assert done.returncode in statuses, (command, done.stderr)
    return done.stdout


def records(*command, text=None):
    return [json.loads(line) for line in run(*command, text=text).splitlines()]


def spelled(name):
    """Each program may show any of the spellings that differ only in script."""
    return name.replace("雲嵐", "云岚")


def counted(kind, *options, text=None):
    rows = records("search", "--by", "entities.text", "--entity-type", kind, *options, text=text)
    return {spelled(row["entities.text"]): row["count"] for row in rows if row["entities.text"]}


def in_graph(text):
    run("graphgen", "-o", "graph", text=text)
    with open("graph/vertex.csv") as vertices, open("graph/edge.csv") as edges:
        named = {row[0]: row for row in csv.reader(vertices, delimiter="#")}
        ends = [named[row[1]] for row in list(csv.reader(edges, delimiter="#"))[1:]]
    return collections.Counter((end[2], spelled(end[1])) for end in ends)


def check(first_dump):
    stored = run("search")
    graph = in_graph(stored)
    for kind, field in zip(TYPES.values(), ("person", "place", "org")):
        expected = counted(kind)
        hot = records("hotwords", "--type", kind, "--top", "100", text=stored)
        assert {spelled(row["word"]): row["docs"] for row in hot} == expected, (hot, expected)
        assert {name: n for (of, name), n in graph.items() if of == kind} == expected, graph
        assert counted(kind, "--from", "-", text=first_dump) == expected, expected
        assert list(counted(kind, "-n", "2").values()) == list(expected.values())[:2], expected
        for name in random.sample(sorted(expected), min(len(expected), 2)):
            found = int(run("search", "--count", "-q", f'{field}:"{name}"'))
            has_surname = run("search", "--entity", name) == run("search", "--entity", SURNAME)
            assert found == expected[name] or has_surname, (name, kind, found, expected)


def change():
    name, other = random.sample(NAMES, 2)
    typed = ["--type", random.choice(list(TYPES.values()))]
    command = random.choice([
        ["alias", name, other], ["alias", name, other], ["unalias", name],
        ["add", *typed, name], ["add", name], ["add", "--list", "black", name],
        ["add", "--list", "black", *typed, name], ["remove", name],
    ])
    print("wordlib", *command)
    run("wordlib", *command, statuses=(0, 66))


def line():
    return "".join(random.choice(["[P {}]，", "[L {}]，", "[O {}]，", "[O {}]", "{}，"]).format(name)
                   for name in random.choices(NAMES, k=4))


random.seed(int(sys.argv[1]))
run("store", "put", text=articles([line() for _ in range(ARTICLES)]))
dump = run("search")
assert counted("ORG")
for _ in range(CHANGES):
    change()
    check(dump)
