"""What calamine does not tell of a sheet: its number formats, its uncalculated formulas and its hidden rows."""

import posixpath
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

Place = tuple[int, int]
"""A row from 1, and a column from 0."""

# Of the formats that a file may use without spelling them out, those for plain numbers (ECMA-376, 18.8.30).
_BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((5, 6, 7, 8, *range(37, 45)), "accounting"),
}


@dataclass
class SheetMarkup:
    formats: dict[Place, str] = field(default_factory=dict)
    uncalculated: set[Place] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)


def read_markup(path: Path, sheet: str) -> SheetMarkup:
    markup, line = SheetMarkup(), 0
    with ZipFile(path) as archive:
        formats = _formats(archive)
        with archive.open(_part_of(archive, sheet)) as part:
            for _, row in iterparse(part):
                if row.tag.endswith("}row"):
                    line = int(row.get("r", line + 1))
                    _read_row(row, line, formats, markup)
                    row.clear()
    return markup


def _read_row(row: Element, line: int, formats: dict[str, str], markup: SheetMarkup) -> None:
    if row.get("hidden") in ("1", "true"):
        markup.hidden_rows.add(line)
    space, column = row.tag.removesuffix("row"), -1
    for cell in row:
        column = _column(name.rstrip("0123456789")) if (name := cell.get("r")) else column + 1
        kind = cell.get("t", "n")
        if kind == "n" and (code := formats.get(cell.get("s", "0"))):
            markup.formats[line, column] = code
        # A formula whose value is empty text has the type `str`.
        if kind == "n" and cell.find(f"{space}f") is not None and not cell.findtext(f"{space}v"):
            markup.uncalculated.add((line, column))


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _part_of(archive: ZipFile, sheet: str) -> str:
    listed = {
        each.get("name"): each for each in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    }
    (link,) = (value for key, value in listed[sheet].items() if key.endswith("}id"))
    targets = {
        each.get("Id"): each.attrib["Target"]
        for each in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    return posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/")


def _formats(archive: ZipFile) -> dict[str, str]:
    """By the number of a cell's style. General and text formats show a number as it is, and are left out."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = _BUILT_IN | {
        int(each.attrib["numFmtId"]): each.attrib["formatCode"]
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (codes.get(int(each.get("numFmtId", 0)), "@") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number): code for number, code in enumerate(used) if code.casefold() not in ("general", "@")}
