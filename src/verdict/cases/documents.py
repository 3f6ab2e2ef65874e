"""Records from JSON Lines, JSON and YAML, one at a time, each with its line."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO

from verdict.cases.case import MAX_CASE
from verdict.cases.records import BadRecord
from verdict.core.errors import InvalidFile
from verdict.core.files import MB
from verdict.core.nodes import MAX_DEPTH, Node, YamlReader
from verdict.core.text import quoted
from verdict.core.yaml_traps import CUT_AT_HASH, Traps

Records = Iterator[tuple[int, Any]]
"""A line number with a record, or with the `BadRecord` that stands in its place."""

TOO_LARGE = f"the case is larger than the limit of {MAX_CASE // MB} MB; shorten or split it"
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
_PHONE_NUMBER = re.compile(r"\+[0-9]{7,}")
_SPACE = re.compile(r"\s*")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise BadRecord(f"{quoted(repeated)} is given twice; keep one")
    return record


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise BadRecord(f"{quoted(text)} is not a JSON number; use null for a missing value")
    return number


# The standard decoder, because msgspec's would let a repeated key overwrite a label.
_decoder = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_finite, parse_float=_finite)


def parse_json(text: str) -> Any:
    """One JSON value. Raises BadRecord."""
    try:
        value = _decoder.decode(text)
    except json.JSONDecodeError as error:
        raise BadRecord(f"not valid JSON at column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise BadRecord(_TOO_DEEP) from None
    except ValueError as error:
        raise BadRecord(str(error)) from None
    if text.count("{") + text.count("[") > MAX_DEPTH:
        _require_shallow(value)
    return value


def _require_shallow(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nested = [each for each in level if isinstance(each, dict | list)]
        level = [child for each in nested for child in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return
    raise BadRecord(_TOO_DEEP)


def json_records(file: TextIO, name: str) -> Records:
    """A JSON array or JSON Lines: people give either one either suffix."""
    start = file.read(4096).lstrip()
    file.seek(0)
    return _ArrayReader(file, name).records() if start.startswith("[") else _lines(file, name)


def _lines(file: TextIO, name: str) -> Records:
    for line, text in enumerate(iter(lambda: file.readline(MAX_CASE + 2), ""), 1):
        if len(text) > MAX_CASE + 1:
            raise InvalidFile.at(name, line, TOO_LARGE)
        if text.isspace():
            continue
        try:
            yield line, parse_json(text)
        except BadRecord as fault:
            if text.strip() == "{":
                message = "a case spans several lines; put each on one line, or all of them in one JSON array"
                raise InvalidFile.at(name, line, message) from None
            yield line, fault


class _ArrayReader:
    """Holds a window of the file, so that memory follows the largest case rather than the file."""

    def __init__(self, file: TextIO, name: str) -> None:
        self._file, self._name = file, name
        self._text, self._at, self._line = "", 0, 1

    def records(self) -> Records:
        self._take("[")
        while not self._take("]"):
            yield self._line, self._value()
            if not self._take(",") and not self._text.startswith("]", self._at):
                raise InvalidFile.at(
                    self._name, self._line, "not valid JSON: expected `,` or `]` after a case"
                )
        self._take("")
        if self._at < len(self._text):
            raise InvalidFile.at(self._name, self._line, "more follows the array; keep one array of cases")

    def _fill(self) -> bool:
        more = self._file.read(max(MB, len(self._text) - self._at))
        self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _take(self, symbol: str) -> bool:
        while True:
            self._advance(_SPACE.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._fill():
                break
        found = self._text.startswith(symbol, self._at)
        self._at += found * len(symbol)
        return found

    def _value(self) -> Any:
        while True:
            try:
                value, end = _decoder.raw_decode(self._text, self._at)
                if end - self._at > MAX_CASE:
                    raise BadRecord(TOO_LARGE)
                _require_shallow(value)
            except json.JSONDecodeError as error:
                line = self._line + self._text.count("\n", self._at, error.pos)
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if is_cut and len(self._text) - self._at > MAX_CASE:
                    raise InvalidFile.at(self._name, self._line, TOO_LARGE) from None
                if not (is_cut and self._fill()):
                    raise InvalidFile.at(self._name, line, f"not valid JSON: {error.msg}") from None
            except (ValueError, RecursionError) as error:
                message = _TOO_DEEP if isinstance(error, RecursionError) else str(error)
                raise InvalidFile.at(self._name, self._line, message) from None
            else:
                self._advance(end)
                return value


def yaml_records(file: TextIO, name: str, *, is_working: bool) -> Records:
    traps = Traps(iter(lambda: file.readline(MAX_CASE), "")) if is_working else None
    file.seek(0)
    reader = YamlReader(file, name, MAX_CASE, traps=traps)
    for node in reader.items():
        faults, reader.faults = reader.faults + [(line, CUT_AT_HASH) for line in _cut_lines(node)], []
        yield from ((line or 1, BadRecord(message)) for line, message in faults)
        if not faults:
            yield node.line or 1, _as_typed(node)


def _cut_lines(case: Node) -> list[int | None]:
    """A case's input is text even where it starts with a number."""
    given = case.value.get("input") if isinstance(case.value, dict) else None
    return [given.line] if given and given.is_cut else list(case.cut_lines())


def _as_data(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {name: _as_data(child) for name, child in node.value.items()}
    if isinstance(node.value, list):
        return [_as_data(child) for child in node.value]
    return node.text if _PHONE_NUMBER.fullmatch(node.text or "") else node.value


def _as_typed(node: Node, key: str = "") -> Any:
    """Plain values, except that outside JSON data `1.10` stays as it was typed."""
    if key == "data" or (key == "input" and node.text is None):
        return _as_data(node)
    if isinstance(node.value, dict):
        return {name: _as_typed(child, name) for name, child in node.value.items()}
    if isinstance(node.value, list):
        return [_as_typed(child) for child in node.value]
    return node.value if node.value is None or isinstance(node.value, bool) else node.text
