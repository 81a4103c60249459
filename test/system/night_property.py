"""Usage: night_property.py SEED NIGHTS NIGHTLY.SH

Makes the same random changes to an archive and to its copy. After each few changes the archive gets
an ordinary night and the copy a full one, and their results must be equal. The copy is in the
folder "copy", and on a cluster under an index prefix of its own.
"""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

chance = random.Random(int(sys.argv[1]))
NIGHTS, NIGHTLY = int(sys.argv[2]), sys.argv[3]
CHANGES_PER_NIGHT = 6

# Some days are neighbours, and some lie beyond each other's reach and beyond the hot words' window.
DAYS = ["01-10", "01-11", "01-12", "03-10", "03-22", "03-23", "03-24"]
NAMES = ["云岚跨江大桥合龙", "青溪县春茶开采", "蓝港计划正式启动"]
TITLES = NAMES + [f"{name}，市民点赞" for name in NAMES] + ["两岸从此一线牵", "两岸从此一线牵了"]
SENTENCES = ["郑海峰在上海剪彩。", "王海涛在杭州采茶，茶叶丰收。", "斜拉桥连接两岸。", "蓝港计划惠及港口。",
             "云岚跨江大桥合龙。"]
TERMS = ["斜拉桥", "茶叶", "蓝港", "蓝港计划", "上海", "跨江大桥"]
WORDS = ["蓝港计划", "茶叶丰收", "拉桥连", "上海", "茶叶", "大桥合龙"]

ARCHIVE = dict(os.environ)
COPY = ARCHIVE | {"GAOKU_HOME": str(Path("copy").resolve()),
                  "GAOKU_STORE_PREFIX": os.environ.get("GAOKU_STORE_PREFIX", "") + "copy_"}
articles, events, words, glossary = [], [], set(), {"港口": "船只停靠处"}


def run(command, environment=ARCHIVE, stdin=""):
    result = subprocess.run(["bash", "-o", "pipefail", "-c", command], input=stdin, check=False,
                            env=environment, capture_output=True, text=True)
    assert result.returncode == 0, f"{command}: exit {result.returncode}: {result.stderr}"
    return result.stdout


def change(command, *records):
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    print("$", command, lines.strip(), flush=True)
    run(command, COPY, lines)
    return run(command, ARCHIVE, lines)


def some_time():
    return f"2026-{chance.choice(DAYS)}T{chance.choice(['09', '18'])}:00:00+08:00"


def some_text():
    return "".join(chance.sample(SENTENCES, 2))


def load(count=3):
    ids = [f"a{chance.getrandbits(32)}" for _ in range(count)]
    articles.extend(ids)
    change("segment | store put", *({"id": key, "title": chance.choice(TITLES),
                                     "content": some_text(), "publishTime": some_time()}
                                    for key in ids))


def edit():
    field, value = chance.choice([("title", chance.choice(TITLES)), ("content", some_text()),
                                  ("publishTime", some_time())])
    change("store put", {"id": chance.choice(articles), field: value})


def change_status():
    change(f"store {chance.choice(['disable', 'delete', 'enable'])} {chance.choice(articles)}")


def purge():
    change(f"store delete --purge {articles.pop(chance.randrange(len(articles)))}")
    events[:] = run("search -c events --sort id | jq -r .id").split()
    load(1)


def add_event():
    added = change(f"events add --name {chance.choice(NAMES)} --time {some_time()}")
    events[:] = sorted({*events, json.loads(added)["id"]})


def change_event():
    if len(events) < 3:
        return add_event()
    key, other = chance.sample(events, 2)
    action = chance.choice(["eventName", "eventTime", "eventTime", "merge", "delete"])
    if action in ("merge", "delete"):
        events.remove(key)
        return change(f"events {action} {key}" + f" --into {other}" * (action == "merge"))
    value = some_time() if action == "eventTime" else chance.choice(TITLES)
    return change("store put -c events", {"id": key, action: value})


def link():
    if events:
        change(f"events link {chance.choice(events)} {chance.choice(articles)}")


def unlink():
    filed = run("search --sort id | jq -r 'select(.relationEvent) | .id'").split()
    if filed:
        change(f"events unlink {chance.choice(filed)}")


def change_glossary():
    term = chance.choice(TERMS)
    if glossary.pop(term, None) is None or chance.random() < 0.5:
        glossary[term] = f"释义{chance.randrange(100)}"
    print("glossary:", glossary, flush=True)
    Path(ARCHIVE["GAOKU_GLOSSARY"]).write_text(
        "word,explanation\n" + "".join(f"{key},{text}\n" for key, text in glossary.items()))


def change_words():
    is_removal = bool(words) and chance.random() < 0.4
    entry = chance.choice(sorted(words)) if is_removal else (
        f"--list {chance.choice(['white', 'white', 'black', 'stop'])} {chance.choice(WORDS)}")
    (words.discard if is_removal else words.add)(entry)
    change(f"wordlib {'remove' if is_removal else 'add'} {entry}")


def interrupt():
    """A step stores a part of its output, and is killed before it stores its checkpoint."""
    program = chance.choice(["archive", "pedia"])
    change(f"{program} --changed --checkpoint staged | sort | sed -n 1p | store put")


def results(environment):
    home = Path(environment["GAOKU_HOME"])
    page = re.sub(r"生成于 [^<]*", "", (home / "report.html").read_text())
    stored = run("store dump -c articles | jq -cS 'select(.id) | del(.createTime, .updateTime)'",
                 environment)
    return {"articles": stored, "hot words": run("hotwords --show nightly", environment),
            "page": page, "vertices": (home / "graph/vertex.csv").read_text(),
            "edges": (home / "graph/edge.csv").read_text()}


def night():
    print("$ nightly.sh", flush=True)
    run(NIGHTLY)
    run(f"{NIGHTLY} --full", COPY)
    ours, theirs = results(ARCHIVE), results(COPY)
    for part, text in ours.items():
        differing = set(text.splitlines()) ^ set(theirs[part].splitlines())
        assert text == theirs[part], f"the {part} differ:\n" + "\n".join(sorted(differing))
    # The plain filters know of no checkpoint, so they check the full run too.
    counts = json.loads(run("search | archive | pedia | store put --dry-run"))
    assert counts["updated"] == 0, f"the plain filters would still change articles: {counts}"


CHANGES = [load, edit, edit, change_status, purge, add_event, change_event, change_event, link,
           link, unlink, change_glossary, change_words, interrupt]

change_glossary()
load(30)
for _ in range(5):
    add_event()
night()
for _ in range(NIGHTS):
    for _ in range(chance.randint(1, CHANGES_PER_NIGHT)):
        chance.choice(CHANGES)()
    night()
