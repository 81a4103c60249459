"""Writes small .xlsx files from raw XML, so that a test controls every cell.

Usage: make_xlsx.py FILE [--1904] [--strings XML] [--formats CODE|CODE...] SHEET...

A sheet is NAME=ROWS, and a name that starts with "!" is hidden. ROWS is the XML inside
<sheetData>, or lines of cells separated by "|". A cell's style number is its built-in format's id,
and the styles from 100 on are the codes given with --formats.
"""
import argparse
import zipfile
from xml.sax.saxutils import escape, quoteattr

TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


def relationships(*targets):
    items = "".join(f'<Relationship Id="r{i}" Type="{TYPES}/{kind}" Target="{target}"/>'
                    for i, (kind, target) in enumerate(targets))
    return f"<Relationships>{items}</Relationships>"


def cell(text):
    if text.startswith("<c"):
        return text
    return f'<c t="inlineStr"><is><t>{escape(text)}</t></is></c>' if text else "<c/>"


def rows(text):
    if text.startswith("<row"):
        return text
    return "".join(f"<row>{''.join(map(cell, line.split('|')))}</row>"
                   for line in text.split("\n"))


def styles(codes):
    custom = "".join(f'<numFmt numFmtId="{200 + i}" formatCode={quoteattr(code)}/>'
                     for i, code in enumerate(codes))
    used = "".join(f'<xf numFmtId="{i}"/>' for i in [*range(100), *range(200, 200 + len(codes))])
    return (f'<styleSheet {MAIN}><numFmts>{custom}</numFmts><cellStyleXfs><xf numFmtId="14"/>'
            f"</cellStyleXfs><cellXfs>{used}</cellXfs></styleSheet>")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--1904", dest="mac", action="store_true")
    parser.add_argument("--strings", default="")
    parser.add_argument("--formats", default="")
    parser.add_argument("sheets", nargs="+")
    args = parser.parse_intermixed_args()
    sheets = [sheet.split("=", 1) for sheet in args.sheets]
    tabs = "".join(f'<sheet name="{name.lstrip("!")}" r:id="r{i}" '
                   f'state="{"hidden" if name[0] == "!" else "visible"}"/>'
                   for i, (name, _) in enumerate(sheets))
    parts = {
        "_rels/.rels": relationships(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{TYPES}"><workbookPr '
                           f'date1904="{int(args.mac)}"/><sheets>{tabs}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relationships(
            *(("worksheet", f"worksheets/sheet{i}.xml") for i in range(len(sheets))),
            ("styles", "styles.xml"), ("sharedStrings", "/xl/sharedStrings.xml")),
        "xl/styles.xml": styles(args.formats.split("|")),
        "xl/sharedStrings.xml": f"<sst {MAIN}>{args.strings}</sst>",
    }
    for i, (_, text) in enumerate(sheets):
        parts[f"xl/worksheets/sheet{i}.xml"] = (
            f'<worksheet {MAIN}><dimension ref="A1:XFD1048576"/>'
            f"<sheetData>{rows(text)}</sheetData></worksheet>")
    with zipfile.ZipFile(args.file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)


main()
