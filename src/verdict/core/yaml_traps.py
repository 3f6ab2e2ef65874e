"""Where YAML cuts unquoted prose without a word: at ` #`, and inside braces at a comma."""

import re
from collections.abc import Iterable
from typing import Any

CUT_AT_HASH = (
    "the text is cut at its `#`. Put it in quotes; or, if a comment is meant, add a space after the `#`"
)
CUT_AT_COMMA = (
    "inside { }, a comma ends the text and starts another key. Put the text in quotes; "
    "or, if a key is meant, write it as `key: ~`"
)

_GLUED_HASH = re.compile(r"(?<![ \t])[ \t]++#[^\s#]")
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
        start = 0
        for line in lines:
            if "#" in line:
                self._hashes.update(start + found.start() for found in _GLUED_HASH.finditer(line))
            self._colons.update(start + found.end() for found in _COLON_ALONE.finditer(line))
            start += len(line)

    def cuts_at_hash(self, key: Any, scalar: Any) -> bool:
        """`key` is None outside a mapping."""
        if scalar.style or (key and getattr(key, "value", None) in _NOT_PROSE):
            return False
        # An empty value has no place of its own: it follows its key's colon.
        return (key.end_mark.index + 1 if key and not scalar.value else scalar.end_mark.index) in self._hashes

    def lacks_colon(self, scalar: Any) -> bool:
        """Whether this is the value that the parser makes up for a key that stands alone."""
        return not (scalar.style or scalar.value) and scalar.end_mark.index not in self._colons
