"""The strict reader: a node tree against msgspec types, with every fault and its line.

msgspec alone stops at the first fault, knows no lines, and would not take `yes` or `007` as text.
"""

import io
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec.inspect as mi

from verdict.core.errors import InvalidFile, Problem, suggest
from verdict.core.files import MB
from verdict.core.nodes import Node, YamlReader, from_value
from verdict.core.text import quoted, spell
from verdict.core.yaml_traps import CUT_AT_COMMA, CUT_AT_HASH, Traps

T = TypeVar("T")
Location = tuple[str | int, ...]
Fault = tuple[Location, str]
Validator = Callable[[T], Iterable[Fault]]

MAX_DOCUMENT = 1 * MB
_BAD: Any = object()
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def read_document(
    text: str,
    name: str,
    schema: type[T],
    validate: Validator[T] | None = None,
    *,
    first_line: int = 1,
    is_working: bool = False,
) -> T:
    """A working file is one that its author can still mend, so text that YAML would cut is refused there."""
    traps = Traps(io.StringIO(text)) if is_working else None
    reader = YamlReader(text, name, MAX_DOCUMENT, first_line, traps)
    converter = _Converter(name)
    root = reader.document()
    converter.problems += [Problem(name, line, message) for line, message in reader.faults]
    return converter.finish(root, schema, validate)


def read_value(value: Any, name: str, schema: type[T], validate: Validator[T] | None = None) -> T:
    return _Converter(name).finish(from_value(value, name), schema, validate)


@cache
def type_info(schema: Any) -> mi.Type:
    return mi.type_info(schema)


def bare(kind: mi.Type) -> mi.Type:
    return kind.type if isinstance(kind, mi.Metadata) else kind


def spell_location(location: Location) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).lstrip(".")


class _Converter:
    def __init__(self, name: str) -> None:
        self.name = name
        self.problems: list[Problem] = []
        self._lines: dict[Location, int | None] = {}

    def finish(self, root: Node, schema: type[T], validate: Validator[T] | None) -> T:
        value: T = self._convert(root, type_info(schema), ())  # type: ignore[arg-type]
        if value is not _BAD and validate:
            for location, message in validate(value):
                self._fault(location, message)
        if self.problems:
            raise InvalidFile(list(dict.fromkeys(self.problems)))
        return value

    def _fault(self, at: Location, message: str) -> Any:
        known = next(at[:length] for length in range(len(at), -1, -1) if at[:length] in self._lines)
        text = f"{spell_location(at)}: {message}" if at else message
        self.problems.append(Problem(self.name, self._lines[known], text))
        return _BAD

    def _convert(self, node: Node, kind: mi.Type, at: Location) -> Any:
        self._lines.setdefault(at, node.line)
        kind = bare(kind)
        if isinstance(kind, mi.AnyType):
            self.problems += [Problem(self.name, line, CUT_AT_HASH) for line in node.cut_lines()]
            return node.plain()
        options = [bare(option) for option in kind.types] if isinstance(kind, mi.UnionType) else [kind]
        if isinstance(node.value, dict):
            if structs := [option for option in options if isinstance(option, mi.StructType)]:
                return self._struct(node, structs, at)
            if mapping := _first(options, mi.DictType):
                return self._mapping(node, mapping, at)
        elif isinstance(node.value, list):
            if sequence := _first(options, mi.VarTupleType):
                return self._sequence(node, sequence, at)
        elif node.is_cut and _takes_prose(options):
            return self._fault(at, CUT_AT_HASH)
        elif node.value is None:
            if _first(options, mi.NoneType):
                return None
        else:
            return self._scalar(node, options, at)
        return self._mismatch(node, options, at)

    def _struct(self, node: Node, options: list[mi.StructType], at: Location) -> Any:
        entries = dict(node.value)
        self._lines.update({(*at, key): line for key, line in node.key_lines.items()})
        kind = options[0]
        if kind.tag_field:
            by_tag = {str(option.tag): option for option in options}
            if (tag := entries.pop(kind.tag_field, None)) is None:
                return self._fault(at, f"`{kind.tag_field}` is missing. {suggest('', by_tag)}")
            if tag.text not in by_tag:
                message = f"unknown {kind.tag_field} {quoted(tag.plain())}. {suggest(tag.text or '', by_tag)}"
                return self._fault((*at, kind.tag_field), message)
            kind = by_tag[tag.text]
        fields = {field.encode_name: field for field in kind.fields}
        for key in [key for key in entries if key not in fields and kind.forbid_unknown_fields]:
            # The rest of a text that a comma cut has had its own message.
            if Problem(self.name, node.key_lines.get(key), CUT_AT_COMMA) not in self.problems:
                self._fault((*at, key), f"unknown key. {suggest(key, fields)}")
        values, whole = {}, True
        for key, field in fields.items():
            if key in entries and _counts_as_given(entries[key], field):
                value = self._convert(entries[key], field.type, (*at, key))
                if value is not _BAD:
                    values[field.name] = value
                elif field.required or entries[key].text is None:
                    # A bad scalar falls back to its default, so that the later checks still run.
                    whole = False
            elif field.required:
                whole = False
                self._fault(at, f"`{key}` is missing; add it")
        return kind.cls(**values) if whole else _BAD

    def _mapping(self, node: Node, kind: mi.DictType, at: Location) -> Any:
        self._lines.update({(*at, key): line for key, line in node.key_lines.items()})
        values = {key: self._convert(child, kind.value_type, (*at, key)) for key, child in node.value.items()}
        return _BAD if _BAD in values.values() else self._sized(values, kind, at)

    def _sequence(self, node: Node, kind: mi.VarTupleType, at: Location) -> Any:
        items = tuple(self._convert(child, kind.item_type, (*at, i)) for i, child in enumerate(node.value))
        return _BAD if _BAD in items else self._sized(items, kind, at)

    def _sized(self, value: Any, kind: mi.DictType | mi.VarTupleType | mi.StrType, at: Location) -> Any:
        unit = "characters" if isinstance(value, str) else "entries"
        if kind.min_length is not None and len(value) < kind.min_length:
            needed = f"has {len(value)} {unit}, and needs at least {kind.min_length}"
            return self._fault(at, needed if value else "must not be empty")
        if kind.max_length is not None and len(value) > kind.max_length:
            return self._fault(at, f"has {len(value):,} {unit}, and may have at most {kind.max_length:,}")
        return value

    def _scalar(self, node: Node, options: list[mi.Type], at: Location) -> Any:
        text = node.text or ""
        is_number = isinstance(node.value, int | float) and not isinstance(node.value, bool)
        if is_number and (real := _first(options, mi.FloatType)):
            return self._bounded(float(node.value), real, at)
        if is_number and node.value % 1 == 0 and (whole := _first(options, mi.IntType)):
            return self._bounded(int(node.value), whole, at)
        if text.casefold() in _BOOLEANS and _first(options, mi.BoolType) is not None:
            return _BOOLEANS[text.casefold()]
        if literal := _first(options, mi.LiteralType):
            allowed = [str(value) for value in literal.values]
            return (
                text
                if text in allowed
                else self._fault(at, f"{quoted(text)} is not allowed. {suggest(text, allowed)}")
            )
        if string := _first(options, mi.StrType):
            if string.pattern and not re.fullmatch(string.pattern, text):
                return self._fault(at, f"{quoted(text)} must match {string.pattern}")
            return self._sized(text, string, at)
        return self._mismatch(node, options, at)

    def _bounded(self, number: float, kind: mi.FloatType | mi.IntType, at: Location) -> Any:
        for bound, wording, holds in (
            (kind.gt, "more than", float.__gt__),
            (kind.ge, "at least", float.__ge__),
            (kind.lt, "less than", float.__lt__),
            (kind.le, "at most", float.__le__),
        ):
            if bound is not None and not holds(float(number), float(bound)):
                return self._fault(at, f"must be {wording} {spell(bound)}, not {spell(number)}")
        return number

    def _mismatch(self, node: Node, options: list[mi.Type], at: Location) -> Any:
        wanted = dict.fromkeys(_NOUNS[type(option)] for option in options if type(option) in _NOUNS)
        shapes = {dict: "a mapping", list: "a list", type(None): "nothing"}
        found = shapes.get(type(node.value)) or quoted(node.text)
        if isinstance(node.value, str) and _first(options, mi.FloatType) is not None:
            found = f"the text {found}"
        return self._fault(at, f"expected {' or '.join(wanted)}, found {found}")


_NOUNS: dict[type[mi.Type], str] = {
    mi.StructType: "a mapping",
    mi.DictType: "a mapping",
    mi.VarTupleType: "a list",
    mi.StrType: "text",
    mi.LiteralType: "text",
    mi.FloatType: "a number",
    mi.IntType: "a whole number",
    mi.BoolType: "true or false",
}


def _first(options: list[mi.Type], kind: type[T]) -> T | None:
    return next((option for option in options if isinstance(option, kind)), None)


def _takes_prose(options: list[mi.Type]) -> bool:
    text = _first(options, mi.StrType)
    return text is not None and not text.pattern and _first(options, mi.FloatType) is None


def _counts_as_given(node: Node, field: mi.Field) -> bool:
    """A key that is left empty takes its default, unless nothing is a value of its own."""
    kind = bare(field.type)
    return (
        node.value is not None
        or field.required
        or (isinstance(kind, mi.UnionType) and kind.includes_none)
        or (node.is_cut and _takes_prose([kind]))
    )
