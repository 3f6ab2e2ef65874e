"""Records from CSV, TSV and xlsx, as people save them: any separator, a title above, empty rows between."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from verdict.cases.case import MAX_CASE
from verdict.cases.cells import EXACT_INPUTS, EXPORT_MARK, RESULT_PREFIXES, unguarded
from verdict.cases.columns import PASSED, Columns, detail_for
from verdict.cases.documents import TOO_LARGE, Records, parse_json
from verdict.cases.leftovers import IGNORED_FIELDS
from verdict.cases.paths import field_key
from verdict.cases.records import READ_KEYS, BadRecord
from verdict.cases.workbooks import BrokenCell, Sheet, open_sheets
from verdict.core.errors import InvalidFile, suggest
from verdict.core.text import count, quoted
from verdict.rubrics.measures import fold

Rows = Iterator[tuple[int, list[str]]]

_SEPARATORS = (",", ";", "\t", "|")
_HEADER_SEARCH = 25
_QUOTING = re.compile(r'""|(?:^|\t)"[^"\t]*+(?:\t|$)')
_LONE_QUOTE = re.compile(r'[^\t]"[^\t\r\n]')


class TableReader:
    """It gives each record its labels and details. Labelled inputs and ignored columns are left to the `FieldMap`."""

    def __init__(self, name: str, columns: Columns, input_fields: Collection[str]) -> None:
        self._name, self._columns = name, columns
        self._ignored = set(map(field_key, columns.ignored))
        self._labelled_inputs = set(input_fields) - READ_KEYS | set(
            map(field_key, columns.labelled_inputs.values())
        )
        self._input_headers = list(map(field_key, columns.inputs)) or list(
            dict.fromkeys(["input", "text", *input_fields])
        )
        self.unused_columns: list[str] = []
        self._field_columns: set[int] = set()
        self._sheet: Sheet | None = None
        self._has_plain_quotes = False
        self._headless: set[int] = set()
        self._text: Counter[int] = Counter()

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
        found = list(self._sheet.warnings(self._field_columns)) if self._sheet else []
        for at, _ in self._text.most_common(1):
            if at in self._headless:
                found.append(
                    f"Column {at + 1} has no header, holds the most text, and is not judged. Give it a header."
                )
        return found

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
            keys = {field_key(cell) for cell in row} - {""}
            is_known = any(detail_for(key) or self._columns.criterion_for(key) for key in keys)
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
        self._field_columns = {
            at
            for at in fields.values()
            if header[at].strip() not in self.unused_columns and field_key(header[at]) not in self._ignored
        }
        kept_empty = {
            "input",
            *(name for name in fields if field_key(name) in self._labelled_inputs | self._ignored),
        }
        used = sorted({*self._field_columns, *labels.values()}) if self._sheet else []
        self._headless = {at for at, cell in enumerate(header) if not cell.strip()}
        for line, row in rows:
            if self._headless:
                self._text.update(dict(enumerate(map(len, row))))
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
                yield (
                    line,
                    _record(list(map(unguarded, row)) if is_export else row, fields, labels, kept_empty),
                )

    def _layout(self, line: int, header: list[str]) -> tuple[dict[str, int], dict[str, int]]:
        """Which column holds each field, and which each criterion's label."""
        keys, columns = [field_key(cell) for cell in header], self._columns
        for path in columns.paths:
            if field_key(path) not in keys:
                message = f"no column is headed {quoted(path)}. {suggest(path, filter(None, header))}"
                raise InvalidFile.at(self._name, line, message)
        fields: dict[str, int] = {}
        labels: dict[str, int] = {}
        mapped = [
            *((fields, "input", path) for path in filter(None, [columns.input])),
            *((fields, name, path) for name, path in columns.details.items()),
            *((labels, name, path) for name, path in columns.labels.items()),
        ]
        for at, key in enumerate(keys):
            places = [(place, name) for place, name, path in mapped if field_key(path) == key]
            if key in self._labelled_inputs or key in self._ignored:
                places.append((fields, key if key in READ_KEYS else header[at].strip()))
            elif key and not (places or (EXPORT_MARK in header and key.startswith(RESULT_PREFIXES))):
                is_label, name = self._by_header(header, keys, at)
                place = labels if is_label else fields
                # A mapped column takes the place of the one that is headed so.
                is_displaced = any(other is place and name == target for other, target, _ in mapped)
                places += [(fields, "input (own)")] * (key == "input") if is_displaced else [(place, name)]
            for place, name in places:
                if place.setdefault(name, at) != at:
                    message = f"columns {place[name] + 1} and {at + 1} both hold {quoted(name)}; rename or remove one"
                    raise InvalidFile.at(self._name, line, message)
        return fields, labels

    def _by_header(self, header: list[str], keys: list[str], at: int) -> tuple[bool, str]:
        """Whether an unmapped column holds labels, and its criterion or field."""
        key, text = keys[at], header[at].strip()
        if key == "input" or (key == "text" and "input" not in keys and not self._columns.input):
            return False, "input"
        is_exported_twice = EXPORT_MARK in header and f"expected.{key}" in keys
        if (criterion := self._columns.criterion_for(key)) and not is_exported_twice:
            return True, criterion
        if name := detail_for(key) or next(
            (each for each in (EXACT_INPUTS, IGNORED_FIELDS) if each == text), None
        ):
            return False, name
        self.unused_columns += [text] * (EXPORT_MARK not in header)
        return False, f"{key} (column)" if key in ("expected", "human", "inputs") else text


def _has_plain_quotes(file: TextIO) -> bool:
    """Whether a TSV file shows that it was written without quoting, so that its quotes are text."""
    found = False
    for line in iter(lambda: file.readline(2 * MAX_CASE), ""):
        if '"' in line:
            if _QUOTING.search(line):
                return False
            found = found or bool(_LONE_QUOTE.search(line))
    return found


def _record(
    row: list[str], fields: dict[str, int], labels: dict[str, int], kept_empty: set[str]
) -> dict[str, Any] | BadRecord:
    record: dict[str, Any] = {
        key: row[at] for key, at in fields.items() if (row[at] or key in kept_empty) and type(row[at]) is str
    }
    record["expected"] = {criterion: row[at] for criterion, at in labels.items()}
    if PASSED in record:
        record["human"] = {"passed": record.pop(PASSED).strip()}
    try:
        if EXACT_INPUTS in record:
            record |= {"input": record.get("input") or None, "inputs": parse_json(record.pop(EXACT_INPUTS))}
        for key in ("tags", IGNORED_FIELDS):
            if record.get(key, "").startswith('["'):
                record[key] = parse_json(record[key])
    except BadRecord as fault:
        return fault
    return record
