"""Usage: compare_with_scan.py load SEED
       compare_with_scan.py ask SEED COUNT

`load` stores random articles, many with odd values. `ask` runs COUNT random searches and counts,
and compares each answer with a plain scan of the same articles. The matching rules are written out
here for the few characters in use, so that they owe nothing to gaoku's.
"""

import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from datetime import datetime, timedelta, timezone
from itertools import product
from zoneinfo import ZoneInfo

ARTICLES = 200
NAMES = ["王毅", "北京", "上海", "联合国"]
WORDS = NAMES + ["中国", "中國", "国人", "人民", "⼈民", "十五五", "规划", "访问", "F", "f", "35", "3", "Ⅳ",
                 "iv", "𠮷", "“", "”", "《", "·", "-", " ", "\u200b", "\n", "，", "。", "."]
FOLD = str.maketrans("F國，Ⅳ", "f国,ⅳ")
RESPELLED = {"ⅳ": "iv", "⼈": "人"}
TYPOGRAPHY = re.compile("[“”《·\\- \u200b\n]+|.")
TEXTS = ["title", "subTitle", "content"]
TYPES = ["PERSON", "POSITION", "ORG"]
STRINGS = ["甲", "乙", "7", "true", "null", 'a"\\\t\x7f😀', "x" * 512, "x" * 513, "长" * 900]
ODD = ["", None, 7, True, [], ["甲", "乙", "甲"], ["乙", 7], ["", "甲"], [None], [["甲"]], {"a": 1}]
KEYS = {"materialType": None, "archiveStatus": "NONE", "relationEvent.eventId": None}
FIELDS = ["source", "url", "systemSource", "parentId", "desk"]
PATHS = [*KEYS, *FIELDS, "entities.text", "entities.type"]
PERIODS = ["hour", "day", "week", "month", "quarter", "year"]
ZONES = ["Asia/Shanghai", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"]
# The ends of a quarter and a year, and changes of the clocks in Lord Howe and New York.
MOMENTS = [datetime(2024, *fields, tzinfo=timezone.utc)
           for fields in [(9, 30, 18), (10, 5, 15), (11, 3, 6), (12, 31, 22)]]


def run(command, records=(), zone=ZONES[0]):
    lines = "".join(compact(record) + "\n" for record in records)
    done = subprocess.run(command, input=lines.encode(), capture_output=True,
                          env={**os.environ, "GAOKU_TZ": zone})
    if done.returncode:
        sys.exit(f"{command} failed: {done.stderr.decode()}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def convert(text):
    """The characters that a search compares, each with its position in the text."""
    kept, dropped = [], None
    for piece in TYPOGRAPHY.finditer(text.translate(FOLD)):
        if piece[0][0] in "“”《·- \u200b\n":
            dropped = piece
            continue
        spelling = RESPELLED.get(piece[0], piece[0])
        if dropped and kept:
            pair = kept[-1][0] + spelling[0]
            rules = [("\n", True), ("-", pair.isdigit()), (" ", pair.isascii() and pair.isalnum())]
            kept += [(c, dropped.start()) for c, holds in rules if holds and c in dropped[0]][:1]
        kept += [(c, piece.start()) for c in spelling]
        dropped = None
    return kept


def key_of(text):
    return "".join(c for c, _ in convert(text))


def boundaries(text, notation):
    """The positions in the converted text at which a word starts or ends."""
    edges, at = [], 0
    for word in (item.rpartition("/")[0] for item in notation.split(" ") if item):
        start = text.index(word, at)
        at = start + len(word)
        edges += [start, at]
    positions = [position for _, position in convert(text)]
    return {sum(position < edge for position in positions) for edge in edges}


def random_text(chance, longest):
    return "".join(chance.choices(WORDS, k=chance.randint(1, longest)))


def random_words(chance, text):
    """Cuts a text into words at random, some of them longer than a cluster's tokens."""
    pattern = f"[^ \\n]{{1,{chance.choice([1, 2, 3, 400])}}}"
    return " ".join(f"{word}/n" for word in re.findall(pattern, text))


def random_value(chance):
    return chance.choice(chance.choice([STRINGS[:2], STRINGS[:2], STRINGS, ODD]))


def random_time(chance):
    return chance.choice(MOMENTS) + timedelta(minutes=15 * chance.randint(-24, 24),
                                              milliseconds=-chance.randint(0, 1))


def random_article(chance, number):
    article = {"id": f"a{number:03}", "title": random_text(chance, 5),
               "content": random_text(chance, 25) + "访" * chance.choice([0] * 19 + [300]),
               "status": chance.choice(["ENABLE"] * 5 + ["DISABLE"])}
    optional = {"subTitle": random_text(chance, 4), "materialType": random_value(chance),
                "archiveStatus": random_value(chance),
                "relationEvent": {"eventId": chance.choice(STRINGS[:3])},
                **{field: random_value(chance) for field in FIELDS}}
    article.update(item for item in optional.items() if chance.random() < 0.7)
    if chance.random() < 0.9:
        article["publishTime"] = random_time(chance).isoformat(timespec="milliseconds")
    return article


class Article:
    """A record, with the words and names that a search must find for it."""

    def __init__(self, chance, record, tagged, segmented):
        self.record = record
        self.names = [(entity["field"], entity["text"]) for entity in tagged["entities"]]
        self.texts = {field: record.get(field, "") for field in TEXTS}
        self.keys = {field: key_of(text) for field, text in self.texts.items()}
        notations = dict(zip(TEXTS, (words.get("titleNLP", "") for words in segmented)))
        state = chance.choice(["raw", "odd", "tagged", "tagged"])
        if state != "raw":
            for field in ["title", "content"]:
                notations[field] = record[f"{field}NLP"] = random_words(chance, record[field])
        if state == "odd":
            entity = {"text": random_value(chance), "type": chance.choice(TYPES + ODD)}
            record["entities"] = chance.choice(["甲", entity, [entity, "乙", {}], [[entity]], None])
        if state == "tagged":
            record["entityStamp"] = tagged["entityStamp"]
            record["entities"] = [
                {"text": name[0], "type": chance.choice(TYPES), "field": field,
                 "start": name.start(), "end": name.end()}
                for field in ["title", "content"]
                for name in re.finditer("|".join([*NAMES, "访{300,}"]), record[field])
                if chance.random() < 0.7]
            self.names = [(entity["field"], entity["text"]) for entity in record["entities"]]
        self.boundaries = {field: boundaries(text, notations[field])
                           for field, text in self.texts.items()}
        self.time = "publishTime" in record and datetime.fromisoformat(record["publishTime"])

    def has(self, text, fields, mode):
        key = key_of(text)
        if mode == "--literal":
            return any(text.translate(FOLD) in self.texts[field].translate(FOLD)
                       for field in fields)
        if mode == "--phrase":
            return any(key in self.keys[field] for field in fields)
        return any(self.keys[field].startswith(key, at) and at + len(key) in self.boundaries[field]
                   for field in fields for at in self.boundaries[field])

    def values(self, path):
        def collect(value, steps):
            if not steps:
                return value if isinstance(value, list) else [] if value is None else [value]
            if isinstance(value, list):
                return [found for item in value for found in collect(item, steps)]
            return collect(value.get(steps[0]), steps[1:]) if isinstance(value, dict) else []

        values = collect(self.record, path.split("."))
        return [as_text((values or [KEYS[path]])[0])] if path in KEYS else values or [None]

    def groups(self, dimension, zone):
        if dimension not in PERIODS:
            return {compact(None if value == "" else value) for value in self.values(dimension)}
        return {compact(self.time and period_of(self.time.astimezone(zone), dimension) or None)}


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def as_text(value):
    return value if isinstance(value, str) else "" if value is None else compact(value)


def period_of(time, period):
    if period == "quarter":
        return f"{time.year}Q{(time.month + 2) // 3}"
    if period == "week":
        time -= timedelta(time.weekday())
    return time.isoformat()[:{"hour": 13, "month": 7, "year": 4}.get(period, 10)]


def make_articles(chance):
    records = [random_article(chance, number) for number in range(ARTICLES)]
    texts = [{"id": record["id"], "title": record["title"], "content": record["content"]}
             for record in records]
    segmented = run(["segment", "--fast"], [{"id": "text", "title": record.get(field, "")}
                                            for record in records for field in TEXTS])
    return [Article(chance, record, tagged, segmented[3 * i:3 * i + 3])
            for i, (record, tagged) in enumerate(zip(records, run(["segment"], texts)))]


def random_query(chance, articles):
    """A piece of an article, as it stands or converted, that is not all typography."""
    while True:
        text = chance.choice(articles).texts[chance.choice(TEXTS)]
        at = chance.randint(0, min(len(text), 40))
        query = text[at:at + chance.choice([1, 2, 2, 3, 4, 5, 7, 300])].strip()
        if key_of(query):
            return chance.choice([query, key_of(query)])


def random_conditions(chance, articles):
    """Pairs of the options of `search` and the test that they stand for."""
    mode = chance.choice(["--phrase", "--exact", "--literal"])
    scope, fields = chance.choice([([], TEXTS), ([], TEXTS), (["--in=title"], TEXTS[:2]),
                                   (["--in=content"], TEXTS[2:])])
    texts = [random_query(chance, articles) for _ in range(chance.choice([1, 1, 2, 9]))]
    combine = any if len(texts) > 2 else chance.choice([any, all])
    excluded, name = random_query(chance, articles), chance.choice(NAMES)
    since, until = sorted([random_time(chance), random_time(chance)])
    until += timedelta(seconds=1)

    def where():
        path = chance.choice(PATHS)
        value = as_text(chance.choice(chance.choice(articles).values(path)))
        sign = chance.choice(["=", "=", "!="])
        return ([f"--where={path}{sign}{value}"],
                lambda a: (value in map(as_text, a.values(path))) == (sign == "="))

    optional = [
        ([f"--not={excluded}"], lambda a: not a.has(excluded, fields, mode)),
        ([f"--entity={name}"], lambda a: any(
            field in fields and key_of(text) == name for field, text in a.names)),
        ([f"--since={since.isoformat()}", f"--until={until.isoformat()}"],
         lambda a: a.time and since <= a.time < until),
        where(), where()]
    status = chance.choice([([], lambda a: a.record["status"] == "ENABLE"),
                            (["--status=all"], lambda a: True)])
    conditions = [([mode, *scope], lambda a: True), status,
                  *chance.sample(optional, chance.choice([0, 1, 1, 2]))]
    if chance.random() < 0.6:
        conditions.append((["--any"] * (combine is any) + ["--", *texts],
                           lambda a: combine(a.has(text, fields, mode) for text in texts)))
    return conditions


def answers(chance, options, hits):
    """Asks one kind of question, and returns the command, its answer and that of the scan."""
    kind, zone = chance.choice(["hits", "count", "groups", "groups"]), chance.choice(ZONES)
    if kind == "count":
        command = ["search", "--count", *options]
        return command, run(command), [len(hits)]
    if kind == "hits":
        limit = chance.choice([1, 3, 20, ARTICLES])
        command = ["search", "--sort=newest", "--fields=id", f"--limit={limit}", *options]
        hits = sorted(hits, key=lambda a: -a.time.timestamp() if a.time else 0)
        return command, [hit["id"] for hit in run(command)], [a.record["id"] for a in hits[:limit]]
    by = list(dict.fromkeys(chance.choice(chance.choice([PERIODS, PATHS]))
                            for _ in range(chance.choice([1, 1, 2, 4]))))
    if "entities.text" in by and "entities.type" in by:  # search refuses this pair
        by.remove("entities.type")
    if "entities.text" in by:  # the odd entities of other articles are not all names
        options = ["--where=entityStamp!=", *options]
        hits = [a for a in hits if "entityStamp" in a.record]
    command = ["search", f"--by={','.join(by)}", "--limit=100000", *options]
    found = {tuple(compact(row[name]) for name in by): row["count"]
             for row in run(command, zone=zone) if row["count"]}
    expected = Counter(group for a in hits
                       for group in product(*(a.groups(name, ZoneInfo(zone)) for name in by)))
    return [f"GAOKU_TZ={zone}", *command], found, dict(expected)


def main(verb, seed, count=0):
    chance = random.Random(seed)
    articles = make_articles(chance)
    if verb == "load":
        run(["store", "restore"], ({**a.record, "_collection": "articles"} for a in articles))
    with_hits = 0
    for _ in range(int(count)):
        conditions = random_conditions(chance, articles)
        hits = [a for a in articles if all(test(a) for _, test in conditions)]
        options = [option for options, _ in conditions for option in options]
        command, found, expected = answers(chance, options, hits)
        with_hits += bool(hits)
        if found != expected:
            report = f"{command}\n     got: {found}\nexpected: {expected}"
            sys.exit(re.sub(r"(.)\1{20,}", r"\1...", report))
    assert with_hits >= int(count) / 2


if __name__ == "__main__":
    main(*sys.argv[1:])
