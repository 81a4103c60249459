"""trafilatura on saved pages, as a peer for the benchmarks.

usage: peer_trafilatura.py text|metadata FILE...

It prints a record for each page, and then the CPU-seconds of the job, without its imports.
"""

import json
import sys
import time
from pathlib import Path

import trafilatura


def main(with_metadata: bool, paths: list[str]) -> None:
    start = time.process_time()
    for path in paths:
        page = trafilatura.bare_extraction(Path(path).read_bytes(), include_comments=False,
                                           with_metadata=with_metadata)
        print(json.dumps({"title": page.title, "content": page.text, "publishTime": page.date}
                         if page else {}))
    print(f"{time.process_time() - start:.6f}")


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("text", "metadata"):
        sys.exit("usage: peer_trafilatura.py text|metadata FILE...")
    main(sys.argv[1] == "metadata", sys.argv[2:])
