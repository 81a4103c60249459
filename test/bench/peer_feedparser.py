"""feedparser reading a feed, as a peer for the benchmarks.

usage: peer_feedparser.py FILE

It prints the CPU-seconds of the job, without Python's start. Its slow sanitising of HTML and
resolving of links inside the text are turned off.
"""

import sys
import time

import feedparser


def main(path: str) -> None:
    start = time.process_time()
    feed = feedparser.parse(path, sanitize_html=False, resolve_relative_uris=False)
    if feed.bozo or not feed.entries:
        sys.exit(f"feedparser could not read {path}")
    print(f"{time.process_time() - start:.6f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: peer_feedparser.py FILE")
    main(sys.argv[1])
