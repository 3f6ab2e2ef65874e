"""Records from CSV, TSV and xlsx, as people save them: any separator, a title above, empty rows between."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from verdict.cases.case import MAX_CASE
from verdict.cases.cells import EXACT_INPUTS, EXPORT_MARK, RESULT_PREFIXES, unguarded
from verdict.cases.documents import TOO_LARGE, Records, parse_json
from verdict.cases.records import BadRecord
from verdict.cases.workbooks import BrokenCell, Sheet, open_sheets
from verdict.core.errors import InvalidFile, suggest
from verdict.core.text import count, quoted
from verdict.rubrics.measures import fold

Rows = Iterator[tuple[int, list[str]]]

_SEPARATORS = (",", ";", "\t", "|")
_HEADER_SEARCH = 25
_QUOTING = re.compile(r'""|(?:^|\t)"[^"\t]*+(?:\t|$)')
_LONE_QUOTE = re.compile(r'[^\t]"[^\t\r\n]')
_FIELDS = {
    name.casefold(): name
    for name in (
        "id",
        "name",
        "split",
        "tags",
        "visibility",
        "private",
        "kind",
        "note",
        "labelSource",
        EXACT_INPUTS,
    )
}
_LABEL_PREFIXES = ("expected.", "human.criteria.")


def header_key(header: str) -> str:
    """Headers ignore letter case, and take a space or a hyphen for an underscore."""
    return "_".join(header.casefold().replace("-", " ").split())


class TableReader:
    def __init__(self, name: str, criteria: Iterable[str], columns: Mapping[str, str]) -> None:
        self._name = name
        self._criteria = {header_key(criterion): criterion for criterion in criteria}
        self._columns = {header_key(target): header for target, header in columns.items()}
        mapped = self._columns.get("input")
        self._input_headers = [header_key(mapped)] if mapped else ["input", "text"]
        self.unused_columns: list[str] = []
        self._field_columns: set[int] = set()
        self._sheet: Sheet | None = None
        self._has_plain_quotes = False

    def from_text(self, file: TextIO, *, tabs_first: bool) -> Records:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CASE))
        separators = sorted(_SEPARATORS, key=lambda each: each != "\t") if tabs_first else _SEPARATORS
        self._has_plain_quotes = tabs_first and _has_plain_quotes(file)
        starts = {
            separator: self._start(file, separator, is_padded=separator != "\t") for separator in separators
        }
        widths = {separator: len(self._header_in(rows)) for separator, rows in starts.items()}
        best = max(separators, key=widths.__getitem__)
        if not widths[best]:
            raise self._no_header([row for rows in starts.values() for row in rows[:3]])
        header = self._header_in(starts[best])
        # A file typed as `id, input` has a space before every cell. In any other, spaces belong to the text.
        is_padded = header not in self._start(file, best, is_padded=False)
        return self._records(self._rows(file, best, is_padded=is_padded, width=len(header)), header)

    def from_workbook(self, path: Path, sheet: str | None) -> Records:
        sheets = open_sheets(path, sheet)
        starts = {
            name: [row for _, row in islice(each.rows(), _HEADER_SEARCH)] for name, each in sheets.items()
        }
        found = [name for name, rows in starts.items() if self._header_in(rows)]
        if not found:
            raise self._no_header([row for rows in starts.values() for row in rows[:3]])
        if len(found) > 1:
            message = f"several sheets hold cases: {', '.join(map(quoted, found))}"
            raise InvalidFile.at(
                self._name,
                None,
                message,
                hint="Choose one with --sheet, or under `datasets` in verdict.yaml.",
            )
        self._sheet = chosen = sheets[found[0]]
        chosen.read_markup()
        # Again, since a header may be a formatted number.
        header = self._header_in([row for _, row in islice(chosen.rows(), _HEADER_SEARCH)])
        return self._records(chosen.rows(), header)

    def warnings(self) -> list[str]:
        """Once the records are read."""
        return list(self._sheet.warnings(self._field_columns)) if self._sheet else []

    def _start(self, file: TextIO, separator: str, *, is_padded: bool) -> list[list[str]]:
        """The rows down to the header, if this separator finds one."""
        rows: list[list[str]] = []
        for _, row in islice(self._rows(file, separator, is_padded=is_padded), _HEADER_SEARCH):
            rows.append(row)
            if sum(map(bool, self._header_in(rows))) > 1:
                break
        return rows

    def _rows(self, file: TextIO, separator: str, *, is_padded: bool, width: int = 0) -> Rows:
        """Without the header's `width` this is only a look for the header, which no fault stops."""
        file.seek(0)
        lines = iter(lambda: file.readline(2 * MAX_CASE), "")
        quote = None if separator == "\t" and self._has_plain_quotes else '"'
        reader = csv.reader(
            lines, delimiter=separator, quotechar=quote, strict=bool(width), skipinitialspace=is_padded
        )
        line = 1
        try:
            for row in reader:
                if separator == "\t" and width > 1 and reader.line_num > line:
                    self._require_one_row(row, width, line, reader.line_num)
                if "".join(row).strip():
                    yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            if not width:
                return
            if "field limit" in str(error):
                raise InvalidFile.at(self._name, line, f"{TOO_LARGE}, or close its quote") from None
            hint = 'Put the whole cell in quotes, and double each quote inside it: "say ""hi""".'
            raise InvalidFile.at(
                self._name, line, f"a quote is not closed where its cell ends ({error})", hint=hint
            ) from None

    def _require_one_row(self, row: list[str], width: int, first: int, last: int) -> None:
        """Many programs write TSV without quoting, and then two stray quotes would join the rows between them."""
        if all(each.count("\t") == width - 1 for each in "\t".join(row).split("\n") if each.strip()):
            raise InvalidFile.at(
                self._name,
                first,
                f"a cell starts with a quote that ends at line {last}, and yet each line looks like a row of its own",
                hint='If the quotes are text, put each such cell in quotes and double them: "27""". Or save it as CSV.',
            )

    def _header_in(self, rows: Sequence[list[str]]) -> list[str]:
        """A cell that happens to say `text`, in a title or in the data, does not make its row the header."""
        found: list[str] = []
        widest = 0
        for row in rows:
            keys = {header_key(cell) for cell in row} - {""}
            is_known = any(key in _FIELDS or self._label_for(key) for key in keys)
            if not keys.isdisjoint(self._input_headers) and (len(keys) > widest or (is_known and not found)):
                found = row
                if len(keys) > 1:
                    break
            widest = max(widest, len(keys))
        return found

    def _no_header(self, rows: list[list[str]]) -> InvalidFile:
        if not rows:
            return InvalidFile.at(self._name, None, "the file is empty", hint="Add a header row and a case.")
        widest = max(rows, key=lambda row: sum(map(bool, row)))
        wanted = " or ".join(map(quoted, self._input_headers))
        if rows[0][0].lstrip().startswith(("{", "[{")):
            return InvalidFile.at(
                self._name, 1, "this is JSON, and no table", hint="Name the file .jsonl or .json."
            )
        may_be_private = any(fold(cell) in ("private", "true", "yes") for cell in widest)
        found = "" if may_be_private else f"; found {', '.join(map(quoted, widest[:12]))}"
        message = f"no column is headed {wanted}{found}"
        return InvalidFile.at(
            self._name, 1, message, hint="Name the column that holds the text: --column input=HEADER."
        )

    def _records(self, rows: Rows, header: list[str]) -> Records:
        line = next((line for line, row in rows if row == header), 1)
        is_export = EXPORT_MARK in header
        fields, labels = self._layout(line, header)
        self._field_columns = {at for at in fields.values() if header[at].strip() not in self.unused_columns}
        used = sorted({*self._field_columns, *labels.values()}) if self._sheet else []
        for line, row in rows:
            if len(row) != len(header):
                fix = (
                    "quote cells that hold the separator"
                    if len(row) > len(header)
                    else "add the missing separators"
                )
                yield (
                    line,
                    BadRecord(
                        f"the row has {count(len(row), 'cell')} and the header has {len(header)}; {fix}"
                    ),
                )
            elif broken := [at for at in used if isinstance(row[at], BrokenCell)]:
                yield line, BadRecord(f"the cell under {quoted(header[broken[0]])} {row[broken[0]]}")
            elif row != header:
                yield line, _record(list(map(unguarded, row)) if is_export else row, fields, labels)

    def _layout(self, line: int, header: list[str]) -> tuple[dict[str, int], dict[str, int]]:
        """Which column holds each field, and which each criterion's label."""
        keys = [header_key(cell) for cell in header]
        targets = list(enumerate(keys))
        for target, name in self._columns.items():
            if header_key(name) not in keys:
                raise InvalidFile.at(
                    self._name,
                    line,
                    f"no column is headed {quoted(name)}. {suggest(name, filter(None, header))}",
                )
            if self._label_for(target) is None and target not in (
                *_FIELDS,
                "input",
                "passed",
                "human.passed",
            ):
                known = ["input", *self._criteria.values(), *_FIELDS.values()]
                raise InvalidFile.at(
                    self._name,
                    line,
                    f"--column names {quoted(target)}, which is no criterion or field. {suggest(target, known)}",
                )
        sources = {header_key(name) for name in self._columns.values()}
        targets = [
            (at, key)
            for at, key in targets
            if key
            and key not in sources
            and key not in self._columns
            and not (EXPORT_MARK in header and key.startswith(RESULT_PREFIXES))
        ]
        targets += [
            (at, target)
            for target, name in self._columns.items()
            for at, key in enumerate(keys)
            if key == header_key(name)
        ]
        has_input = any(key == "input" for _, key in targets)
        fields: dict[str, int] = {}
        labels: dict[str, int] = {}
        for at, key in targets:
            if key == "input" or (key == "text" and not has_input):
                place, name = fields, "input"
            elif (criterion := self._label_for(key)) and not (
                EXPORT_MARK in header and f"expected.{key}" in keys
            ):
                place, name = labels, criterion
            elif key in ("passed", "human.passed"):
                place, name = fields, "human.passed"
            elif key in _FIELDS:
                place, name = fields, _FIELDS[key]
            else:
                self.unused_columns.append(header[at].strip())
                fields[
                    f"{key} (column)" if key in ("expected", "human", "inputs") else header[at].strip()
                ] = at
                continue
            if place.setdefault(name, at) != at:
                message = (
                    f"columns {place[name] + 1} and {at + 1} both hold {quoted(name)}; rename or remove one"
                )
                raise InvalidFile.at(self._name, line, message)
        return fields, labels

    def _label_for(self, key: str) -> str | None:
        for prefix in _LABEL_PREFIXES:
            if key.startswith(prefix):
                return self._criteria.get(key.removeprefix(prefix), key.removeprefix(prefix))
        return None if key == "id" else self._criteria.get(key)


def _has_plain_quotes(file: TextIO) -> bool:
    """Whether a TSV file shows that it was written without quoting, so that its quotes are text."""
    found = False
    for line in iter(lambda: file.readline(2 * MAX_CASE), ""):
        if '"' in line:
            if _QUOTING.search(line):
                return False
            found = found or bool(_LONE_QUOTE.search(line))
    return found


def _record(row: list[str], fields: dict[str, int], labels: dict[str, int]) -> dict[str, Any] | BadRecord:
    record: dict[str, Any] = {
        key: row[at] for key, at in fields.items() if (row[at] or key == "input") and type(row[at]) is str
    }
    record["expected"] = {criterion: row[at] for criterion, at in labels.items()}
    if "human.passed" in record:
        record["human"] = {"passed": record.pop("human.passed").strip()}
    try:
        if EXACT_INPUTS in record:
            record |= {"input": record["input"] or None, "inputs": parse_json(record.pop(EXACT_INPUTS))}
        if record.get("tags", "").startswith('["'):
            record["tags"] = parse_json(record["tags"])
    except BadRecord as fault:
        return fault
    return record
