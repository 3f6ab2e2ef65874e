"""Records from JSON Lines, JSON and YAML, one at a time, each with its line."""

import json
import math
import re
from collections import Counter
from collections.abc import Collection, Generator, Iterator
from typing import Any, TextIO

from verdict.cases.case import MAX_CASE
from verdict.cases.paths import field_key
from verdict.cases.records import BadRecord
from verdict.core.errors import InvalidFile
from verdict.core.files import MB
from verdict.core.nodes import MAX_DEPTH, Node, YamlReader
from verdict.core.text import quoted, spell
from verdict.core.yaml_traps import CUT_AT_HASH, Traps
from verdict.rubrics.measures import fold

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


def json_records(
    file: TextIO, name: str, *, may_be_document: bool, within: str | None, case_keys: Collection[str]
) -> Records:
    """An array, JSON Lines, or a document with an array `within` it: people give any of them either suffix.

    An object that has one of `case_keys` is a case, whatever lists it holds.
    """
    start = file.read(4096).lstrip()
    if within is None and may_be_document and start.startswith("{"):
        within = _only_list(file, name, case_keys)
    if within is None and not start.startswith("["):
        file.seek(0)
        return _lines(file, name)
    return _StreamReader(file, name).records(within)


def _only_list(file: TextIO, name: str, case_keys: Collection[str]) -> str | None:
    try:
        members = _StreamReader(file, name).top_level()
    except InvalidFile:
        # Then it is no single document, and its lines have the better message.
        file.seek(0)
        if file.readline(4096).strip() == "{":
            raise
        return None
    if not members or any(field_key(key) in case_keys for key in members):
        return None
    lists = [key for key, holds_objects in members.items() if holds_objects]
    if len(lists) > 1:
        message = f"it has several lists of objects: {', '.join(map(quoted, lists[:10]))}"
        raise InvalidFile.at(name, None, message, hint="Name the one with the cases: --records NAME.")
    return next(iter(lists), None)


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
                hint = "If the cases are a list inside this document, name it: --records PATH."
                raise InvalidFile.at(name, line, message, hint=hint) from None
            yield line, fault


class _StreamReader:
    """Holds a window of the file, so that memory follows the largest case rather than the file."""

    def __init__(self, file: TextIO, name: str) -> None:
        file.seek(0)
        self._file, self._name = file, name
        self._text, self._at, self._line = "", 0, 1

    def records(self, within: str | None) -> Records:
        if within is None:
            yield from self._items()
        elif not (yield from self._items_at(within.split("."))):
            raise InvalidFile.at(
                self._name, None, f"there is no list at {quoted(within)}", hint="Check --records."
            )
        if not self._is_at_end():
            raise InvalidFile.at(self._name, self._line, "more follows the array; keep one array of cases")

    def top_level(self) -> dict[str, bool] | None:
        """An object's keys, each with whether it holds a list of objects. None if more follows the object."""
        found = {key: self._skip() for key in self._members()}
        return found if self._is_at_end() else None

    def _items(self) -> Records:
        self._take("[")
        while not self._take("]"):
            yield self._line, self._value()
            self._require_separator("]")

    def _items_at(self, path: list[str]) -> Generator[tuple[int, Any], None, bool]:
        if not path and self._is_at("["):
            yield from self._items()
            return True
        if not (path and self._is_at("{")):
            self._skip()
            return False
        found = False
        for key in self._members():
            if field_key(key) in ("private", "visibility"):
                if fold(spell(self._value())) not in ("", "false", "no", "public"):
                    message = f"{quoted(key)} marks the whole document, and only a case's own mark is read"
                    raise InvalidFile.at(self._name, self._line, message, hint="Mark each case instead.")
            elif key in (path[0], ".".join(path)):
                found |= yield from self._items_at(path[1:] if key == path[0] else [])
            else:
                self._skip()
        return found

    def _members(self) -> Iterator[str]:
        """Each key, with the reader at its value, which the caller must take."""
        self._take("{")
        while not self._take("}"):
            if not (isinstance(key := self._value(), str) and self._take(":")):
                raise InvalidFile.at(self._name, self._line, "not valid JSON: expected a key and `:`")
            self._take("")
            yield key
            self._require_separator("}")

    def _skip(self, depth: int = 0) -> bool:
        """Passes over a value of any size. Returns whether it is a list of objects."""
        if self._is_at("["):
            return True in {isinstance(each, dict) for _, each in self._items()}
        if self._is_at("{") and depth < MAX_DEPTH:
            for _ in self._members():
                self._skip(depth + 1)
        else:
            self._value()
        return False

    def _require_separator(self, end: str) -> None:
        if not (self._take(",") or self._is_at(end)):
            raise InvalidFile.at(
                self._name, self._line, f"not valid JSON: expected `,` or `{end}` after a case"
            )

    def _is_at(self, symbol: str) -> bool:
        self._take("")
        return self._text.startswith(symbol, self._at)

    def _is_at_end(self) -> bool:
        self._take("")
        return self._at == len(self._text)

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
                # A number may go on past the window.
                if end == len(self._text) and isinstance(value, int | float) and self._fill():
                    continue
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
