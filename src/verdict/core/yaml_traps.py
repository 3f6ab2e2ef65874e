"""Where YAML cuts unquoted prose without a word: at ` #`, and inside braces at a comma."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

CUT_AT_HASH = (
    "the text is cut at its `#`. Put it in quotes; or, if a comment is meant, start it with `# ` and a word"
)
CUT_AT_COMMA = (
    "inside { }, a comma ends the text and starts another key. Put the text in quotes; "
    "or, if a key is meant, write it as `key: ~`"
)

ODD_BREAK = (
    'the text holds an invisible line break. Remove it, or write it inside " " as an escape, such as \\u2028'
)

_GLUED_HASH = re.compile(r"(?<![ \t])[ \t]++#(?:[^\s#]| \d{3})")
_HASH_FIRST = re.compile(r"( +)#[^\s#]")
_ODD_BREAK = re.compile("[\x85\u2028\u2029]")
_COLON_ALONE = re.compile(r":(?=\s*(?:[,}#]|$))")
# A name or a path is never prose, so what follows one is a comment however it is spaced.
_NOT_PROSE = frozenset(
    (
        *("type", "provider", "model", "effort", "ref", "criterion", "split", "visibility", "private"),
        *("baseUrl", "url", "server", "project", "encoding", "cases", "evaluator", "command", "formula"),
    )
)


class Traps:
    """The parser's events say where each scalar ends, and these offsets say what follows it."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._hashes: set[int] = set()
        self._colons: set[int] = set()
        self._indents: dict[int, int] = {}
        """By where a line's text ends, the indent of a `#` that starts the next."""
        self._odd_breaks: list[int] = []
        start = text_end = 0
        for line in lines:
            if not line.isascii():
                self._odd_breaks += (start + found.start() for found in _ODD_BREAK.finditer(line))
            if first := _HASH_FIRST.match(line):
                self._indents[text_end] = len(first[1])
            text_end = start + len(line.rstrip())
            if "#" in line:
                self._hashes.update(start + found.start() for found in _GLUED_HASH.finditer(line))
            self._colons.update(start + found.end() for found in _COLON_ALONE.finditer(line))
            start += len(line)

    def cuts_at_hash(self, key: Any, scalar: Any) -> bool:
        """`key` is None outside a mapping."""
        if scalar.style or (key and getattr(key, "value", None) in _NOT_PROSE):
            return False
        # A line that is indented as the text's own next line would be is no commented-out key.
        least_indent = key.start_mark.column + 1 if key else scalar.start_mark.column
        if scalar.value and self._indents.get(scalar.end_mark.index, -1) >= least_indent:
            return True
        # An empty value has no place of its own: it follows its key's colon.
        return (key.end_mark.index + 1 if key and not scalar.value else scalar.end_mark.index) in self._hashes

    def drops_a_break(self, scalar: Any) -> bool:
        start, end = (
            bisect_left(self._odd_breaks, mark.index) for mark in (scalar.start_mark, scalar.end_mark)
        )
        return end - start > len(_ODD_BREAK.findall(scalar.value))

    def lacks_colon(self, scalar: Any) -> bool:
        """Whether this is the value that the parser makes up for a key that stands alone."""
        return not (scalar.style or scalar.value) and scalar.end_mark.index not in self._colons
