"""python-calamine reading a workbook, as a peer for the benchmarks.

usage: peer_calamine.py load|convert FILE

`load` reads the first sheet's cells, and `convert` also prints each row as JSON. The last line
printed is the CPU-seconds of the job, without Python's start.
"""

import json
import os
import sys
import time

from python_calamine import CalamineWorkbook


def main(job: str, path: str) -> None:
    start = time.process_time()
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    if job == "convert":
        encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
        with open(os.devnull, "w", encoding="utf-8") as out:
            out.writelines(encode(dict(zip(header, row))) + "\n" for row in rows)
    print(f"{time.process_time() - start:.6f}")


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("load", "convert"):
        sys.exit("usage: peer_calamine.py load|convert FILE")
    main(*sys.argv[1:])
