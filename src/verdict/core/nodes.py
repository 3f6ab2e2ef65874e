"""YAML 1.2 and JSON as a tree that remembers lines and spellings."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TextIO

from verdict.core.errors import InvalidFile
from verdict.core.files import MB
from verdict.core.text import quoted, spell
from verdict.core.yaml_traps import CUT_AT_COMMA, ODD_BREAK, Traps

MAX_DEPTH = 64
MAX_EXACT_INTEGER = 2**53 - 1

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# No leading zeros: `007` is an id, not seven.
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]*)(\.[0-9]*)?|(\.[0-9]+))([eE][-+]?[0-9]+)?")
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")


@dataclass(slots=True)
class Node:
    value: Any
    """A scalar, a list of nodes, or a mapping from text to nodes."""
    line: int | None = None
    text: str | None = None
    """A scalar as it was typed; None for a list or a mapping."""
    key_lines: dict[str, int | None] = field(default_factory=dict)
    size: int = 1
    depth: int = 0
    is_cut: bool = False
    """Whether a `#` ends it that may have been meant as part of it."""

    def cut_lines(self) -> Iterator[int | None]:
        """Where text in it is cut at a `#`. A number or a truth value with a comment is not text."""
        if isinstance(self.value, dict | list):
            for child in self.value.values() if isinstance(self.value, dict) else self.value:
                yield from child.cut_lines()
        elif self.is_cut and isinstance(self.value, str | None):
            yield self.line

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.plain() for child in self.value]
        return self.value


def from_value(value: Any, name: str, depth: int = 0) -> Node:
    """The tree of a value that was never a file."""
    if depth > MAX_DEPTH:
        raise InvalidFile.at(name, None, f"nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, dict):
        return Node({spell(key): from_value(child, name, depth + 1) for key, child in value.items()})
    if isinstance(value, list | tuple):
        return Node([from_value(child, name, depth + 1) for child in value])
    inexact = isinstance(value, int | float) and not _is_exact(value)
    return Node(spell(value) if inexact else value, text=spell(value))


class YamlReader:
    """Builds nodes from parser events, so that depth and alias expansion are bounded as it reads."""

    def __init__(
        self, source: str | TextIO, name: str, limit: int, first_line: int = 1, traps: Traps | None = None
    ) -> None:
        """`traps` are looked for in a working file. What was once frozen or committed reads as it did then."""
        self._traps = traps
        self._name = name
        self._limit = limit
        self._first_line = first_line
        self._anchors: dict[str, Node] = {}
        self._events = self._parse(source)
        self.faults: list[tuple[int | None, str]] = []
        """Those that do not stop the reading, each with its line."""

    def document(self) -> Node:
        event = next(self._events, None)
        if event is None:
            raise self._fault(None, "the file is empty")
        root = self._node(event, 0)
        if (extra := next(self._events, None)) is not None:
            raise self._fault(self._line(extra), "a second document starts here; keep one per file")
        return root

    def items(self) -> Iterator[Node]:
        """The entries of a top-level list, or each document, without holding them all."""
        for event in self._events:
            if _kind(event) == "SequenceStart":
                yield from self._children(1)
            elif (node := self._node(event, 0)).value is not None:
                yield node

    def _parse(self, source: str | TextIO) -> Iterator[Any]:
        from ruamel.yaml import YAML
        from ruamel.yaml.error import MarkedYAMLError
        from ruamel.yaml.reader import ReaderError

        try:
            for event in YAML(typ="safe", pure=True).parse(source):
                if not _kind(event).startswith(("Stream", "Document")):
                    yield event
        except MarkedYAMLError as error:
            line = error.problem_mark.line + self._first_line
            context = (
                f" ({error.context} at line {error.context_mark.line + self._first_line})"
                if error.context_mark
                else ""
            )
            hint = "Indent with spaces, close each bracket and quote, and quote text that holds `: ` or ` #`."
            raise self._fault(line, f"{error.problem}{context}", hint) from None
        except ReaderError as error:
            at = source.count("\n", 0, error.position) + self._first_line if isinstance(source, str) else None
            raise self._fault(at, f"the control character U+{error.character:04X} must be removed") from None
        except (AssertionError, OverflowError, ValueError) as error:
            if isinstance(error, UnicodeDecodeError):
                raise
            raise self._fault(None, f"not valid YAML: {error}") from None

    def _node(self, event: Any, depth: int, key: Any = None) -> Node:
        kind, line = _kind(event), self._line(event)
        if depth > MAX_DEPTH:
            raise self._fault(line, f"nested more than {MAX_DEPTH} levels deep")
        if kind == "Alias":
            if event.anchor not in self._anchors:
                raise self._fault(line, "a `*` names no anchor; put text that starts with * in quotes")
            return self._anchors[event.anchor]
        if event.tag is not None and not str(event.tag).startswith(("tag:yaml.org,2002:", *_TEXT_TAGS[1:])):
            raise self._fault(line, "tags are not read; put text that starts with ! in quotes")
        node = self._scalar(event, key) if kind == "Scalar" else self._collection(event, depth)
        if node.size > self._limit:
            raise self._fault(line, f"larger than {self._limit // MB} MB once aliases are expanded")
        if node.depth > MAX_DEPTH:
            raise self._fault(line, f"nested more than {MAX_DEPTH} levels deep once aliases are expanded")
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _scalar(self, event: Any, key: Any) -> Node:
        line, text = self._line(event), event.value
        if not text.isascii():
            try:
                # JSON escapes an emoji as two surrogates, which the parser leaves apart.
                text = text.encode("utf-16", "surrogatepass").decode("utf-16")
            except UnicodeDecodeError:
                raise self._fault(
                    line, "a \\u escape is half of a character; remove or complete it"
                ) from None
        if self._traps and self._traps.drops_a_break(event):
            self.faults.append((line, ODD_BREAK))
        is_text = event.style or event.tag in _TEXT_TAGS
        is_cut = self._traps is not None and self._traps.cuts_at_hash(key, event)
        return Node(text if is_text else _resolve(text), line, text, size=len(text) + 1, is_cut=is_cut)

    def _children(self, depth: int) -> Iterator[Node]:
        for event in self._events:
            if _kind(event).endswith("End"):
                return
            yield self._node(event, depth)

    def _entries(self, depth: int, *, in_braces: bool) -> Iterator[Node]:
        """A mapping's keys and values in turn."""
        follows_unquoted = False
        for event in self._events:
            if _kind(event) == "MappingEnd":
                return
            key, given = self._node(event, depth), next(self._events)
            yield from (key, self._node(given, depth, event))
            is_scalar = _kind(given) == "Scalar"
            if (
                in_braces
                and follows_unquoted
                and is_scalar
                and self._traps
                and self._traps.lacks_colon(given)
            ):
                self.faults.append((key.line, CUT_AT_COMMA))
            follows_unquoted = is_scalar and not given.style and _resolve(given.value) is not None

    def _collection(self, event: Any, depth: int) -> Node:
        is_mapping = _kind(event) == "MappingStart"
        children = list(
            self._entries(depth + 1, in_braces=bool(event.flow_style))
            if is_mapping
            else self._children(depth + 1)
        )
        node = Node(children, self._line(event))
        node.size += sum(child.size for child in children)
        node.depth = 1 + max((child.depth for child in children), default=0)
        if is_mapping:
            self._pair(node, children)
        return node

    def _pair(self, node: Node, children: list[Node]) -> None:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if key.text is None:
                raise self._fault(key.line, "a key must be text; put a value that starts with { in quotes")
            if key.text == "<<" and isinstance(value.value, dict):
                merged |= value.value
            elif key.text in own:
                first = node.key_lines[key.text]
                self.faults.append(
                    (key.line, f"{quoted(key.text)} is given twice (first at line {first}); keep one")
                )
            else:
                own[key.text], node.key_lines[key.text] = value, key.line
        node.value = merged | own

    def _line(self, event: Any) -> int:
        return int(event.start_mark.line) + self._first_line

    def _fault(self, line: int | None, message: str, hint: str | None = None) -> InvalidFile:
        return InvalidFile.at(self._name, line, message, hint=hint)


def to_yaml(value: Any) -> str:
    from ruamel.yaml import YAML

    writer, out = YAML(typ="safe", pure=True), io.StringIO()
    writer.default_flow_style = False
    writer.representer.sort_base_mapping_type_on_output = False
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.width = 1 << 30
    writer.dump(value, out)
    return out.getvalue()


def _kind(event: object) -> str:
    return type(event).__name__.removesuffix("Event")


def _is_exact(number: float) -> bool:
    return abs(number) <= MAX_EXACT_INTEGER if isinstance(number, int) else math.isfinite(number)


def _resolve(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if len(text) < 64 and (match := _NUMBER.fullmatch(text)):
        number = float(text) if any(match.groups()) else int(text)
        if _is_exact(number):
            return number
    return text
