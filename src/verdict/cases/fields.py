"""From a record with any fields to one in a case file's own form. What looks like material is never left out in silence."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

from verdict.cases.checking import CaseChecker
from verdict.cases.columns import PASSED, Columns
from verdict.cases.paths import Place, dotted, field_key, locate, value_at
from verdict.cases.records import READ_KEYS, BadRecord, short_input
from verdict.core.errors import suggest
from verdict.core.text import one_line, quoted

IGNORED_FIELDS = "ignoredFields"
"""A case's own list of the fields that are set aside, so that an export needs no flag."""

_PLAIN = {"id", "input", "inputs", "expected"}
_DOCUMENTED = READ_KEYS | {"name", "kind", "note", "labelSource", IGNORED_FIELDS}
_CONTEXT = "context|passage|document"
_OUTPUT = "output|response|completion|answer|reply|generation|prediction"
_WHOLE_NAMES = (
    "input",
    "input_(own)",
    "inputs",
    "messages",
    "conversation",
    "transcript",
    "chosen",
    "rejected",
)


class UnjudgedField(BadRecord):
    """It holds for the whole file, so the first one ends the reading."""

    def __init__(self, paths: list[str]) -> None:
        verb = "looks" if len(paths) == 1 else "look"
        paths = [path.removesuffix(" (own)") for path in paths]
        super().__init__(
            f"{', '.join(map(quoted, paths))} {verb} like material to judge, and would be left out"
        )
        judge = " ".join(f"--column input.{_word(path.rpartition('.')[2])}={_word(path)}" for path in paths)
        ignore = " ".join(f"--column ignore={_word(path)}" for path in paths)
        self.hint = f"To judge it: {judge}. To set it aside: {ignore}."


class FieldMap:
    def __init__(
        self, columns: Columns, checker: CaseChecker, *, is_lenient: bool = False, is_working: bool = True
    ) -> None:
        """`is_lenient` is for corrected labels, which may be in their cases' form or in Verdict's own.

        A file that is not `is_working` is an earlier commit's, which nobody can mend.
        """
        self._is_working = is_working
        self._columns, self._checker, self._is_lenient = columns, checker, is_lenient
        self._paths = dict.fromkeys(columns.paths)
        self._mapped_labels = {label.casefold() for label in columns.labelled_inputs}
        self._is_idle = not (self._paths or "input" in checker.input_fields)
        self._unmatched = dict.fromkeys(() if is_lenient else self._paths)
        self._first_keys: list[str] = []
        self._text_left: Counter[str] = Counter()
        self._judged: dict[str, None] = {}
        self._has_other_fields = False

    def apply(self, given: Any) -> Any:
        """Raises BadRecord."""
        if not isinstance(given, dict) or (self._is_idle and given.keys() <= _PLAIN):
            return given
        self._first_keys = self._first_keys or list(given)[:50]
        places = {path: place for path in self._paths if (place := locate(given, path))}
        for path in places:
            self._unmatched.pop(path, None)
        own_list = given.get(IGNORED_FIELDS)
        own_ignored = [each for each in own_list if each in given] if isinstance(own_list, list) else []
        taken = {*places.values(), *((key,) for key in own_ignored)}
        inputs = self._inputs(given, places, taken)
        labels = self._labels(given, places, taken | set(inputs.values()))
        taken |= {*inputs.values(), *labels.values()}
        self._check_the_rest(given, taken)
        ignored = {places[path] for path in self._columns.ignored if path in places}
        record = _remainder(given, taken - ignored - {(key,) for key in own_ignored}, ignored, own_ignored)
        for name, path in self._columns.details.items():
            if (value := value_at(given, places[path]) if path in places else None) is None:
                continue
            record |= (
                {"human": _merged(record, "human", {"passed": value})} if name == PASSED else {name: value}
            )
        if labels:
            record["expected"] = _merged(
                record, "expected", {n: value_at(given, at) for n, at in labels.items()}
            )
        return self._with_inputs(record, given, inputs)

    def unmatched(self) -> list[str]:
        """Once every record was seen: the paths that none of them has."""
        return [
            f"no case has a field {quoted(path)}. {suggest(path, self._first_keys)}"
            for path in self._unmatched
        ]

    def warnings(self, input_size: int) -> list[str]:
        return [
            f"The field {quoted(path)} holds more text than the input, and is not judged. Add "
            f"--column input.{_word(path.rpartition('.')[2])}={_word(path)} or --column ignore={_word(path)}."
            for path, size in self._text_left.most_common(5)
            if size > input_size
        ]

    @property
    def judged(self) -> list[str]:
        """The fields that hold the inputs; none where there was nothing to choose from."""
        return list(self._judged) if self._has_other_fields or not self._judged.keys() <= _PLAIN else []

    def _inputs(
        self, given: dict[str, Any], places: dict[str, Place], taken: set[Place]
    ) -> dict[str | None, Place]:
        """By label, in the order in which a judge gets them. None is the input without one."""
        found: dict[str | None, Place] = {}
        columns, named = self._columns, self._checker.input_fields
        mapped: dict[str | None, str] = {None: columns.input} if columns.input else {}
        for label, path in (mapped | dict(columns.labelled_inputs.items())).items():
            if path in places and value_at(given, places[path]) is not None:
                found[label] = places[path]
            elif not (self._is_lenient or (label and label.casefold() in named)):
                keys = ", ".join(map(quoted, list(given)[:8]))
                raise BadRecord(f"the case has nothing at {quoted(path)}; its keys are {keys}")
        in_use = {place[0] for place in taken}
        listed = given.get("inputs") is not None and "inputs" not in in_use
        if None not in found and not listed:
            own = next((key for key in ("input", "text") if key in given and key not in in_use), None)
            found = ({None: (own,)} if own and not (own == "text" and own in named) else {}) | found
        for key in sorted((key for key in given if field_key(key) in named), key=_reading_order):
            label, is_free = named[field_key(key)], key not in READ_KEYS and key not in in_use
            if is_free and given[key] is not None and label.casefold() not in self._mapped_labels:
                found[label] = (key,)
        if len(found) > 1 and None in found and value_at(given, found[None]) in (None, ""):
            del found[None]
        return found

    def _labels(self, given: dict[str, Any], places: dict[str, Place], taken: set[Place]) -> dict[str, Place]:
        found = {name: places[path] for name, path in self._columns.labels.items() if path in places}
        expected = given.get("expected")
        labelled = {field_key(name) for name in (*found, *(expected if isinstance(expected, dict) else ()))}
        for key in given:
            if key not in _DOCUMENTED and (key,) not in taken and field_key(key) not in labelled:
                found |= dict.fromkeys(filter(None, [self._columns.criteria.get(field_key(key))]), (key,))
        return found

    def _check_the_rest(self, given: dict[str, Any], taken: set[Place]) -> None:
        material, is_export = [], isinstance(result := given.get("result"), dict) and "version_id" in result
        for place, value in _left_over(given, (), taken):
            key = str(place[-1])
            is_displaced = key in ("input", "inputs") and (key == "input" or self._columns.input is not None)
            is_ours = (key in _DOCUMENTED and not is_displaced) or (
                is_export and key in ("result", "outputs")
            )
            if (len(place) == 1 and is_ours) or value in (None, "", [], {}):
                continue
            self._has_other_fields = True
            if _looks_like_material(key, self._checker.is_for_agent):
                material.append(dotted(place))
            else:
                self._text_left[dotted(place)] += _text_size(value)
        self._has_other_fields |= len(taken) > 1 and bool(self._columns.ignored)
        if material and self._is_working:
            raise UnjudgedField(material)

    def _with_inputs(
        self, record: dict[str, Any], given: dict[str, Any], inputs: dict[str | None, Place]
    ) -> dict[str, Any]:
        listed = record.pop("inputs", None)
        self._judged |= dict.fromkeys([*["inputs"] * bool(listed), *map(dotted, inputs.values())])
        own_label = self._checker.input_fields.get("input")
        if inputs.keys() == {None} and not own_label:
            return record | {"input": value_at(given, inputs[None])}
        if not (inputs and isinstance(listed, list | None)):
            return record if listed is None else record | {"inputs": listed}
        added = [
            short_input(value_at(given, place)).as_record() | {"label": label or own_label}
            for label, place in inputs.items()
        ]
        return record | {"input": None, "inputs": [*(listed or ()), *added]}


def _remainder(
    given: dict[str, Any], used: set[Place], ignored: set[Place], own_ignored: Collection[str]
) -> dict[str, Any]:
    """The fields that stay with the case. One that was set aside, or only partly used, is listed as ignored."""
    record, aside = {}, []
    kept_whole = {place[0] for place in used | ignored if len(place) > 1} | {place[0] for place in ignored}
    for key, value in given.items():
        if key in kept_whole and not (key in ("expected", "human") and (key,) not in ignored):
            aside.append(f"{key} (own)" if key in READ_KEYS else key)
            record[aside[-1]] = value
        elif (key,) not in used:
            record[key] = value
    return record | {IGNORED_FIELDS: list(dict.fromkeys([*own_ignored, *aside]))} if aside else record


def _left_over(value: dict[str, Any], above: Place, taken: set[Place]) -> Iterator[tuple[Place, Any]]:
    """An object is looked into only where a path goes through it."""
    for key, each in value.items():
        place = (*above, key)
        if not any(other[: len(place)] == place for other in taken):
            yield place, each
        elif place not in taken and isinstance(each, dict):
            yield from _left_over(each, place, taken)


@lru_cache(maxsize=1024)
def _looks_like_material(name: str, is_for_agent: bool) -> bool:
    """In a challenge the agent makes the output, so one in the file is somebody's note."""
    key = field_key(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))
    words = _CONTEXT if is_for_agent else f"{_CONTEXT}|{_OUTPUT}"
    is_named_so = re.fullmatch(rf"(?!(?:has|is|n|num)_)(?:\w+_)?(?:{words})s?(?:_?\d+|_[a-z]|_text)?", key)
    return bool(is_named_so) or key in _WHOLE_NAMES


@lru_cache(maxsize=1024)
def _reading_order(name: str) -> tuple[bool, bool, str]:
    """Context after the question, and outputs last. Never the file's order, which would change a case's id."""
    is_material = _looks_like_material(name, False)
    return is_material, is_material and not _looks_like_material(name, True), field_key(name)


def _text_size(value: Any) -> int:
    if isinstance(value, dict | list):
        return sum(map(_text_size, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str) else 0


def _merged(record: dict[str, Any], key: str, more: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(own := record.get(key) or {}, dict):
        raise BadRecord(f"`{key}` is no object; set it aside with --column ignore={key}")
    return own | more


def _word(text: str) -> str:
    """As a shell takes it, and on one line."""
    return text if re.fullmatch(r"[\w.-]+", text) else shlex.quote(one_line(text))
