"""ingest of an .xlsx workbook against python-calamine."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import xlsxwriter

from figures import Figure
from lab import Lab
from measure import medians, peer, peer_rate, rate, speed_ratio, timed_with_memory

FIELDS = ["id", "title", "content", "url"]
MAX_CELL_CHARACTERS = 32767


def write_workbook(lab: Lab) -> Path:
    """The news as Excel saves it, with shared strings and date cells."""
    path = lab.records.with_name("news.xlsx")
    options = {"strings_to_urls": False, "strings_to_formulas": False, "remove_timezone": True,
               "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(path, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, [*FIELDS, "publishTime"])
        for row, article in enumerate(lab.articles, start=1):
            texts = [str(article.get(field) or "")[:MAX_CELL_CHARACTERS] for field in FIELDS]
            time = article.get("publishTime")
            sheet.write_row(row, 0, [*texts, time and datetime.fromisoformat(time)])
    return path


def run(lab: Lab) -> Iterator[Figure]:
    file = write_workbook(lab)
    ours, convert, load = medians(lambda: rate("ingest", file=file),
                                  lambda: peer_rate("peer_calamine.py", "convert", file=file),
                                  lambda: peer_rate("peer_calamine.py", "load", file=file),
                                  rounds=5)
    yield speed_ratio("`ingest` of .xlsx against python-calamine and `json`", ours, convert)
    yield speed_ratio("The same against python-calamine alone", ours, load)
    _, our_memory = timed_with_memory(["ingest", file])
    _, their_memory = timed_with_memory(peer("peer_calamine.py", "load", file))
    yield Figure("Its memory against python-calamine's", our_memory / their_memory, "×",
                 detail=f"{our_memory:.3g} and {their_memory:.3g} MB")
