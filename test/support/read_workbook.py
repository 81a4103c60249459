"""Prints each row of a workbook that gaoku wrote as a JSON list, read as ECMA-376 says.

usage: read_workbook.py FILE [SHEET]

A date is printed as {"date": ISO 8601}. A formula or a cell that Excel would refuse is an error.
"""

import json
import re
import sys
import zipfile
from datetime import datetime, timedelta
from xml.etree import ElementTree

NAMESPACES = {"": "http://schemas.openxmlformats.org/spreadsheetml/2006/main"}


def date_styles(archive):
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {each.get("numFmtId") for each in styles.iterfind("numFmts/numFmt", NAMESPACES)
               if "yy" in each.get("formatCode")}
    return {str(index) for index, style in enumerate(styles.iterfind("cellXfs/xf", NAMESPACES))
            if style.get("numFmtId") in formats}


def value_of(cell, dates):
    assert cell.find("f", NAMESPACES) is None, "a formula"
    text = "".join(cell.itertext())
    if cell.get("t") == "inlineStr":
        assert len(text.encode("utf-16-le")) // 2 <= 32767, "a cell that is too long"
        return re.sub("_x([0-9A-Fa-f]{4})_", lambda escape: chr(int(escape[1], 16)), text)
    if cell.get("t") == "b":
        return text == "1"
    if cell.get("s") in dates:
        time = datetime(1899, 12, 30) + timedelta(milliseconds=round(float(text) * 86400000))
        return {"date": time.isoformat()}
    return json.loads(text)


def column_of(cell):
    number = 0
    for letter in cell.get("r").rstrip("0123456789"):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def main(path, sheet="1"):
    archive = zipfile.ZipFile(path)
    dates = date_styles(archive)
    root = ElementTree.fromstring(archive.read(f"xl/worksheets/sheet{sheet}.xml"))
    for row in root.iterfind("sheetData/row", NAMESPACES):
        cells = {column_of(cell): value_of(cell, dates) for cell in row}
        print(json.dumps([cells.get(i) for i in range(max(cells, default=-1) + 1)],
                         ensure_ascii=False, separators=(",", ":")))


if __name__ == "__main__":
    main(*sys.argv[1:])
