"""search for rare phrases in the ten-fold news, against grep."""

import random
import re
import statistics
import subprocess
from collections.abc import Iterator
from itertools import islice

from figures import Figure
from lab import Lab
from measure import medians, time_ratio, timed

RARE_NAME = "磨西镇"
RARE = 5  # times in the news, and so ten times as often in the store
PHRASES = 21


def rare_phrases(text: str) -> Iterator[str]:
    chance = random.Random(0)
    while True:
        at = chance.randrange(len(text))
        phrase = text[at:at + chance.randint(3, 6)]
        if re.fullmatch("[\u4e00-\u9fff]{3,}", phrase) and text.count(phrase) <= RARE:
            yield phrase


def race(lab: Lab, phrase: str, rounds: int) -> list[float]:
    """CPU-seconds of grep and of search. With /dev/null for output, grep stops at one match."""
    grep = ["grep", "-c", phrase, lab.tenfold_records]
    search = lab.tenfold_archive.command("search", phrase)
    return medians(lambda: timed(grep, subprocess.PIPE).cpu,
                   lambda: timed(search, subprocess.PIPE).cpu, rounds=rounds)


def run(lab: Lab) -> Iterator[Figure]:
    yield time_ratio(f"{RARE_NAME}: `grep -c` against `search`", *race(lab, RARE_NAME, 5), least=10)
    phrases = islice(rare_phrases(lab.text.read_text(encoding="utf-8")), PHRASES)
    ratios = [grep / search for grep, search in (race(lab, phrase, 3) for phrase in phrases)]
    yield Figure(f"The same for {PHRASES} rare phrases, median", statistics.median(ratios), "×",
                 least=4, detail=f"from {min(ratios):.3g}× to {max(ratios):.3g}×")
