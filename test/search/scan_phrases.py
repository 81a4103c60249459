"""Random phrases, and the articles that a plain scan finds them in: scan_phrases.py SEED N FILE

Writes the articles to FILE. For each of N queries it prints "IDS|LITERAL IDS|QUERY", the hits
without and with --literal. The rules of matching are written out here for the few characters in
use, so that they owe nothing to gaoku's.
"""

import json
import random
import re
import sys

FOLD = str.maketrans("ABÉПＡｂ６，　華國務－", "abéпab6, 华国务-")
SPELLINGS = {"Ⅳ": "iv", "⼈": "人"}
DROPPED = re.compile("[\"'“”《》·•\u200b\\-— \t\n]+")
LETTERS = set("abéпiv65")
ALPHABET = "ABÉПＡｂ６，　華國務abéпiv65, 华国务中人⼈Ⅳ𠮷😀\u0301。.\"'“”《》·•\u200b*()-－—:^%\\\t\n"
FIELDS = ["title", "subTitle", "content"]


def separator(before, run, after):
    """What is left of a run of dropped characters."""
    if "\n" in run:
        return "\n"
    if {"-", "—"} & set(run) and before in "65" and after in "65":
        return "-"
    return " " if {" ", "\t"} & set(run) and {before, after} <= LETTERS else ""


def forgiven(text):
    """The text as a search compares it, and the offset that each character came from."""
    pairs = [(part, at) for at, char in enumerate(text.translate(FOLD))
             for part in SPELLINGS.get(char, char)]
    spelled = "".join(char for char, _ in pairs)
    for run in reversed(list(DROPPED.finditer(spelled))):
        start, end = run.span()
        is_inside = start > 0 and end < len(spelled)
        kept = separator(spelled[start - 1], run[0], spelled[end]) if is_inside else ""
        pairs[start:end] = [(char, pairs[start][1]) for char in kept]
    return "".join(char for char, _ in pairs), [at for _, at in pairs]


def main(seed, count, path):
    chance = random.Random(seed)

    def text(longest):
        letters = chance.sample(ALPHABET, chance.choice([3, 8, len(ALPHABET)]))
        return "".join(chance.choices(letters, k=chance.randint(1, longest)))

    def having(wanted, forms):
        return " ".join(key for key, texts in forms.items() if any(wanted in one for one in texts))

    articles = {str(key): [text(10), text(5), text(400)] for key in range(100, 300)}
    folded = {key: [one.translate(FOLD) for one in texts] for key, texts in articles.items()}
    usual = {key: [forgiven(one)[0] for one in texts] for key, texts in articles.items()}
    with open(path, "w") as file:
        for key, texts in articles.items():
            print(json.dumps({"id": key, **dict(zip(FIELDS, texts))}), file=file)
    for _ in range(int(count)):
        # Some queries run from one field or paragraph into the next, where they must not be found.
        whole = "".join(chance.choice(list(articles.values()))).replace("\n", "") + "中"
        at = chance.randrange(min(len(whole), chance.choice([12, 400])))
        query = whole[at:at + chance.randint(1, 6)]
        literally = having(query.translate(FOLD), folded)
        key = forgiven(query)[0]
        print(having(key, usual) if key else literally, literally, query, sep="|")


if __name__ == "__main__":
    main(*sys.argv[1:])
