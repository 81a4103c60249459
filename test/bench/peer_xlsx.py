"""XlsxWriter and rust_xlsxwriter turning NDJSON into a workbook, as peers for the benchmarks.

usage: peer_xlsx.py xlsxwriter|rust FILE

Both keep memory constant. The last line printed is the CPU-seconds of the job.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime

import rustpy_xlsxwriter
import xlsxwriter

Writer = Callable[[Iterator[dict], str], None]


def with_xlsxwriter(articles: Iterator[dict], path: str) -> None:
    options = {"constant_memory": True, "strings_to_urls": False, "strings_to_formulas": False,
               "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet()
        for row, article in enumerate(articles, 1):
            if row == 1:
                sheet.write_row(0, 0, article)
            sheet.write_row(row, 0, article.values())


def with_rust(articles: Iterator[dict], path: str) -> None:
    rustpy_xlsxwriter.write_worksheet(articles, path)


def dated(article: dict) -> dict:
    published = datetime.fromisoformat(article["publishTime"])
    return {**article, "publishTime": published.replace(tzinfo=None)}


def main(write: Writer, path: str) -> None:
    start = time.process_time()
    with open(path, encoding="utf-8") as lines, tempfile.NamedTemporaryFile(suffix=".xlsx") as out:
        write((dated(json.loads(line)) for line in lines), out.name)
    print(f"{time.process_time() - start:.6f}")


if __name__ == "__main__":
    writers = {"xlsxwriter": with_xlsxwriter, "rust": with_rust}
    if len(sys.argv) != 3 or sys.argv[1] not in writers:
        sys.exit(f"usage: peer_xlsx.py {'|'.join(writers)} FILE")
    main(writers[sys.argv[1]], sys.argv[2])
