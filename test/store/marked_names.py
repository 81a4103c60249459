"""Turns lines with marks such as [P 王岚] into articles that have just those entities."""
import json
import re
import subprocess
import sys

TYPES = {"P": "PERSON", "L": "POSITION", "O": "ORG"}


def articles(lines):
    """Returns an article for each line. `segment` supplies the stamp that ties entities to it."""
    plain, marked = [], []
    for number, line in enumerate(lines, 1):
        text, entities = "", []
        for kind, name, other in re.findall(r"\[([PLO]) ([^]]+)\]|(.)", line):
            if kind:
                entities.append({"text": name, "type": TYPES[kind], "field": "content",
                                 "start": len(text), "end": len(text) + len(name)})
            text += name or other
        plain.append(json.dumps({"id": str(number), "content": text}))
        marked.append(entities)
    stamped = subprocess.run(["segment"], input="\n".join(plain), text=True, check=True,
                             stdout=subprocess.PIPE).stdout.splitlines()
    return "\n".join(json.dumps({**json.loads(article), "entities": entities}, ensure_ascii=False)
                     for article, entities in zip(stamped, marked))


if __name__ == "__main__":
    print(articles(sys.stdin.read().splitlines()))
