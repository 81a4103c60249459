"""jieba and rjieba at the jobs that gaoku's programs do, as peers for the benchmarks.

usage: peer_jieba.py cut|posseg|rjieba|hotwords FILE

The last line printed is the CPU-seconds of the job, after the dictionary was loaded.
"""

import json
import logging
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

Job = Callable[[Iterable[str]], Iterator[str]]


def load_jieba() -> Callable[[str], Iterable[str]]:
    import jieba

    jieba.setLogLevel(logging.WARNING)
    jieba.initialize()
    return jieba.cut


def cut() -> Job:
    words = load_jieba()
    return lambda lines: (" ".join(words(line)) for line in lines)


def posseg() -> Job:
    load_jieba()
    from jieba.posseg import cut as pairs

    return lambda lines: (" ".join(f"{word}/{tag}" for word, tag in pairs(line)) for line in lines)


def rjieba() -> Job:
    from rjieba import cut as words

    words("先热一下身")
    return lambda lines: (" ".join(words(line)) for line in lines)


def hotwords() -> Job:
    words = load_jieba()

    def count(lines: Iterable[str]) -> Iterator[str]:
        counts: Counter[str] = Counter()
        for article in map(json.loads, lines):
            for name in ("title", "content"):
                counts.update(word for word in words(article.get(name, "")) if len(word) > 1)
        return (f"{word} {number}\n" for word, number in counts.most_common(100))

    return count


def main(job: Job, path: str) -> None:
    start = time.process_time()
    with open(path, encoding="utf-8") as lines, open(os.devnull, "w", encoding="utf-8") as out:
        out.writelines(job(lines))
    print(f"{time.process_time() - start:.6f}")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (cut, posseg, rjieba, hotwords)}
    if len(sys.argv) != 3 or sys.argv[1] not in jobs:
        sys.exit(f"usage: peer_jieba.py {'|'.join(jobs)} FILE")
    main(jobs[sys.argv[1]](), sys.argv[2])
