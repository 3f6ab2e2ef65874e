"""Text in a CSV export: safe in a spreadsheet, and the same again when the export is read as cases."""

import re

EXPORT_MARK = "result.status"
"""A table with this column is an export."""
EXACT_INPUTS = "inputs.json"
"""The column for inputs that are more than one plain text."""
RESULT_PREFIXES = ("result.", "answer.", "confidence.")

# A spreadsheet would run text that starts like a formula. A bare number is safe.
_FORMULA = re.compile(r"'*(?:\t|\s*(?:[=@]|[-+](?![\d.]+$)))")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
