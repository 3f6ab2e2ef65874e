"""A workbook's sheets as rows of the texts that they show."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

from verdict.cases.case import MAX_CASE_FILE
from verdict.cases.number_formats import as_shown
from verdict.cases.sheet_markup import SheetMarkup, read_markup
from verdict.core.errors import InvalidFile, suggest
from verdict.core.files import too_large
from verdict.core.text import count, quoted, spell

EXACT_BELOW = 1e15
"""A spreadsheet keeps 15 digits of a number."""


class BrokenCell(str):
    """A cell that holds no value to rely on. As text, it is what is wrong and the fix."""


class Sheet:
    def __init__(self, path: Path, name: str, cells: Any) -> None:
        self._path, self._name, self._cells = path, name, cells
        self._markup = SheetMarkup()
        self._unapplied: dict[tuple[int, str], str] = {}
        """By column and format, the first cell that lost it."""
        self._hidden: list[int] = []

    def read_markup(self) -> None:
        """Formats, formulas and hidden rows. It costs a second pass, so only the sheet with the cases gets it."""
        try:
            self._markup = read_markup(self._path, self._name)
        except (BadZipFile, LookupError, ValueError, SyntaxError) as error:
            raise _unreadable(self._path, error) from None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        cells = self._cells
        if cells.start is None:
            return
        first, self._hidden = cells.start[1], []
        # A label merged over several rows is stored in the first of them alone.
        merged_down = {
            (at + 1, left)
            for (top, left), (bottom, _) in cells.merged_cell_ranges or ()
            for at in range(top + 1, min(bottom, cells.end[0]) + 1)
        }
        row: list[str] = []
        for line, values in enumerate(cells.iter_rows(preserve_errors=True), 1):
            row = [
                row[column - first]
                if row and (line, column) in merged_down
                else self._text(line, column, value)
                for column, value in enumerate(values, first)
            ]
            if "".join(row).strip():
                if line in self._markup.hidden_rows:
                    self._hidden.append(line)
                yield line, row

    def warnings(self, used: set[int]) -> Iterator[str]:
        """Once its rows are read. `used` are the columns that hold an input or a field."""
        if hidden := self._hidden:
            lines = ", ".join(map(str, hidden[:10])) + ", …" * (len(hidden) > 10)
            yield f"{self._path}: {count(len(hidden), 'hidden row')} read too ({lines}). Delete any that is no case."
        for (column, _), example in self._unapplied.items():
            if column - self._cells.start[1] in used:
                yield f"{self._path}:{example}. To keep what the column shows, store it as text."

    def _text(self, line: int, column: int, value: Any) -> str:
        if isinstance(value, str):
            if not value and (line, column) in self._markup.uncalculated:
                return BrokenCell("is a formula with no stored value; open the workbook and save it again")
            return value.replace("\r\n", "\n")
        if type(value).__name__ == "CellError":
            return BrokenCell(f"shows {value.value}; mend or empty it")
        if type(value) not in (int, float):
            return spell(value)
        if abs(value) >= EXACT_BELOW:
            return BrokenCell("is a number of over 15 digits, and has lost the rest; type it again as text")
        if (code := self._markup.formats.get((line, column))) is None:
            return spell(value)
        if (shown := as_shown(value, code)) is None:
            self._unapplied.setdefault(
                (column, code), f"{line}: {spell(value)} is read without its format, {quoted(code)}"
            )
        return shown or spell(value)


def open_sheets(path: Path, wanted: str | None) -> dict[str, Sheet]:
    """The sheet of that name, or all of them."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    if is_zipfile(path):
        with ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_CASE_FILE:
                raise too_large(str(path), MAX_CASE_FILE)
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            names = [each.name for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            taken = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
            if wanted and not taken:
                raise InvalidFile.at(
                    str(path), None, f"no sheet is named {quoted(wanted)}. {suggest(wanted, names)}"
                )
            return {
                name: Sheet(path, name, workbook.get_sheet_by_name(name, load_merged_cells=True))
                for name in taken
            }
    except CalamineError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> InvalidFile:
    hint = "Delete any stray cell far from the table, and save it again as .xlsx."
    return InvalidFile.at(str(path), None, f"not a readable workbook ({error})", hint=hint)
