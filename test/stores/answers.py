"""Usage: answers.py ask <QUESTIONS >ANSWERS
       answers.py check <ANSWERS

Runs each line as a command, and notes the records that it prints; or runs the same commands again,
and fails unless they print the same records. Those may have gained fields.
"""
import json
import subprocess
import sys


def ask(question):
    printed = subprocess.run(["bash", "-c", question], stdin=subprocess.DEVNULL,
                             stdout=subprocess.PIPE, check=True).stdout
    records = [json.loads(line) for line in printed.splitlines()]
    assert records, f"no answer to: {question}"
    return records


def losses(old, new, where):
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from losses(value, new.get(key, "(absent)"), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new)):
            yield from losses(*pair, f"{where}[{at}]")
    elif old != new:
        yield f"{where} was {str(old)[:200]}, and is {str(new)[:200]}"


if sys.argv[1] == "ask":
    json.dump({line: ask(line) for line in sys.stdin.read().splitlines()}, sys.stdout,
              ensure_ascii=False)
else:
    lost = [loss for question, old in json.load(sys.stdin).items()
            for loss in losses(old, ask(question), f"{question}: ")]
    sys.exit("\n".join(lost) or None)
