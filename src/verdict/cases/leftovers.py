"""The fields of a file that are neither judged nor labels. What looks like material is never left out in silence."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Set
from functools import lru_cache
from typing import Any

from verdict.cases.columns import DETAILS
from verdict.cases.paths import Place, dotted, field_key
from verdict.cases.records import READ_KEYS, BadRecord
from verdict.core.text import one_line, quoted

IGNORED_FIELDS = "ignoredFields"
"""A case's own list of the fields that are set aside, so that an export needs no flag."""
DOCUMENTED = READ_KEYS | {*DETAILS.values(), IGNORED_FIELDS}

_CONTEXT = "context|passage|document"
_OUTPUT = "output|response|completion|answer|reply|generation|prediction|assistant"
_WHOLE_NAMES = ("messages", "conversation", "transcript", "chosen", "rejected")
_OWN_INPUTS = ("input", "inputs", "input (own)")
_OURS = DOCUMENTED - set(_OWN_INPUTS)
_OURS_IN_AN_EXPORT = _OURS | {"result", "outputs"}


class UnjudgedField(BadRecord):
    """It holds for the whole file, so the first one ends the reading."""

    def __init__(self, paths: list[str]) -> None:
        paths, verb = [path.removesuffix(" (own)") for path in paths], "looks" if len(paths) == 1 else "look"
        super().__init__(
            f"{', '.join(map(quoted, paths))} {verb} like material to judge, and would be left out"
        )
        judge, ignore = (" ".join(flags) for flags in zip(*map(_ways_out, paths), strict=True))
        self.hint = f"To judge it: {judge}. To set it aside: {ignore}."


class Leftovers:
    def __init__(self, *, is_for_agent: bool, refuses: bool) -> None:
        self._is_for_agent, self._refuses = is_for_agent, refuses
        self._text: Counter[str] = Counter()

    @property
    def were_found(self) -> bool:
        return bool(self._text)

    def check(self, record: dict[str, Any], taken: Set[Place]) -> None:
        """Raises UnjudgedField."""
        is_export = isinstance(result := record.get("result"), dict) and "version_id" in result
        ours = _OURS_IN_AN_EXPORT if is_export else _OURS
        parents, material = {place[:end] for place in taken for end in range(1, len(place))}, []

        def visit(place: Place, value: Any) -> None:
            if place in taken or value in (None, "", [], {}):
                return
            is_material = place not in parents and (
                place[0] in _OWN_INPUTS or looks_like_material(str(place[-1]), self._is_for_agent)
            )
            if is_material:
                material.append(dotted(place))
            elif isinstance(value, dict) or (isinstance(value, list) and place in parents):
                for key, each in value.items() if isinstance(value, dict) else enumerate(value):
                    visit((*place, key), each)
            else:
                self._text[dotted(place)] += sum(map(len, _texts(value)))

        for key in record:
            if key not in ours:
                visit((key,), record[key])
        if material and self._refuses:
            raise UnjudgedField(material)

    def warnings(self, input_size: int) -> list[str]:
        return [
            f"The field {quoted(path)} holds more text than the input, and is not judged. "
            f"Add {' or '.join(_ways_out(path))}."
            for path, size in self._text.most_common(5)
            if size > input_size
        ]


@lru_cache(maxsize=1024)
def looks_like_material(name: str, is_for_agent: bool) -> bool:
    """In a challenge the agent makes the output, so one in the file is somebody's note."""
    key = field_key(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.rpartition(".")[2]))
    words = _CONTEXT if is_for_agent else f"{_CONTEXT}|{_OUTPUT}"
    is_named_so = re.fullmatch(rf"(?!(?:has|is|n|num)_)(?:\w+_)?(?:{words})s?(?:_?\d+|_[a-z]|_text)?", key)
    return bool(is_named_so) or key in _WHOLE_NAMES


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
    elif isinstance(value, str):
        yield value


def _ways_out(path: str) -> tuple[str, str]:
    label = path.rpartition(".")[2]
    pairs = f"input.{label}={path}", f"ignore={path}"
    judge, ignore = (f"--column {shlex.quote(one_line(pair))}" for pair in pairs)
    return judge, ignore
