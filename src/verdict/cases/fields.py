"""From a record with any fields to one in a case file's own form."""

from collections.abc import Set
from functools import lru_cache
from typing import Any

from verdict.cases.checking import CaseChecker
from verdict.cases.columns import PASSED, Columns
from verdict.cases.leftovers import DOCUMENTED, IGNORED_FIELDS, Leftovers, looks_like_material
from verdict.cases.paths import Place, dotted, field_key, locate, value_at, value_without
from verdict.cases.records import READ_KEYS, BadRecord, short_input
from verdict.core.errors import suggest
from verdict.core.text import quoted, spell

_PLAIN = {"id", "input", "inputs", "expected"}
_LISTED = ""

Record = dict[str, Any]
Inputs = dict[str | None, Place]
"""By label, in the order in which a judge gets them. None is the input without one; `_LISTED` the case's own `inputs`."""


class FieldMap:
    def __init__(
        self, columns: Columns, checker: CaseChecker, *, is_lenient: bool = False, is_working: bool = True
    ) -> None:
        """`is_lenient` is for corrected labels, which may be in their cases' form or in Verdict's own.

        A file that is not `is_working` is an earlier commit's, which nobody can mend.
        """
        self._columns, self._checker, self._is_lenient = columns, checker, is_lenient
        self._paths = dict.fromkeys(columns.paths)
        self._mapped_labels = {label.casefold() for label in columns.labelled_inputs}
        self._unseen = {
            label: path for label, path in columns.labelled_inputs.items() if not checker.is_seen(label)
        }
        self._is_idle = not (self._paths or "input" in checker.input_fields)
        self._unmatched = dict.fromkeys(() if is_lenient else self._paths)
        self._first_keys: list[str] = []
        self._leftovers = Leftovers(is_for_agent=checker.is_for_agent, refuses=is_working)
        self._judged: dict[str, None] = {}

    def apply(self, given: Any) -> Any:
        """Raises BadRecord."""
        if not isinstance(given, dict) or (self._is_idle and given.keys() <= _PLAIN):
            return given
        self._first_keys = self._first_keys or list(given)[:50]
        places = {path: place for path in self._paths if (place := locate(given, path))}
        for path in places:
            self._unmatched.pop(path, None)
        own_list = given.get(IGNORED_FIELDS)
        ignored: set[Place] = (
            {(key,) for key in own_list if key in given} if isinstance(own_list, list) else set()
        )
        ignored |= {places[path] for path in self._columns.ignored if path in places}
        taken = ignored | set(places.values())
        inputs = self._inputs(given, places, taken)
        labels, superseded = self._labels(given, places, taken | set(inputs.values()))
        ignored |= superseded
        taken |= {*inputs.values(), *labels.values(), *superseded}
        self._leftovers.check(given, taken)
        record = _remainder(given, taken, ignored)
        for name, path in self._columns.details.items():
            if path in places and (value := value_at(given, places[path])) is not None:
                record |= _merged(record, "human", {"passed": value}) if name == PASSED else {name: value}
        if labels:
            record |= _merged(record, "expected", {name: value_at(given, at) for name, at in labels.items()})
        # A label, or what was set aside, may lie inside an input, and must not reach the judge with it.
        withheld = ignored | set(labels.values())
        self._judged |= dict.fromkeys(dotted(at) for label, at in inputs.items() if label not in self._unseen)
        return self._with_inputs(
            record, {label: value_without(given, at, withheld) for label, at in inputs.items()}
        )

    def unmatched(self) -> list[str]:
        """Once every record was seen: the paths that none of them has."""
        return [
            f"no case has a field {quoted(path)}. {suggest(path, self._first_keys)}"
            for path in self._unmatched
        ]

    def warnings(self, input_size: int) -> list[str]:
        return self._leftovers.warnings(input_size) + [
            f"No criterion sees the field {quoted(path)}. To have it judged, name {quoted(label)} under `inputs`."
            for label, path in self._unseen.items()
        ]

    @property
    def judged(self) -> list[str]:
        """The fields that hold the inputs; none where there was nothing to choose from."""
        is_choice = self._leftovers.were_found or self._columns.ignored or not self._judged.keys() <= _PLAIN
        return list(self._judged) if is_choice else []

    def _inputs(self, given: Record, places: dict[str, Place], taken: Set[Place]) -> Inputs:
        found: Inputs = {}
        columns, named = self._columns, self._checker.input_fields
        mapped: dict[str | None, str] = {None: columns.input} if columns.input else {}
        for label, path in (mapped | dict(columns.labelled_inputs.items())).items():
            if path in places and value_at(given, places[path]) is not None:
                found[label] = places[path]
            elif not (self._is_lenient or (label and label.casefold() in named)):
                keys = ", ".join(map(quoted, list(given)[:8]))
                raise BadRecord(f"the case has nothing at {quoted(path)}; its keys are {keys}")
        in_use = {place[0] for place in found.values()}
        free = [key for key in given if (key,) not in taken and key not in in_use]
        if None not in found and "inputs" in free and given["inputs"] is not None:
            found = {_LISTED: ("inputs",)} | found
        elif None not in found:
            names = ("input",) if "text" in named else ("input", "text")
            own = next((key for name in names for key in free if field_key(key) == name), None)
            found = ({None: (own,)} if own else {}) | found
        fields = (key for key in free if field_key(key) in named and field_key(key) not in READ_KEYS)
        for key in sorted(fields, key=_reading_order):
            if (
                given[key] is not None
                and (label := named[field_key(key)]).casefold() not in self._mapped_labels
            ):
                found[label] = (key,)
        if len(found) > 1 and None in found and value_at(given, found[None]) in (None, ""):
            del found[None]
        return found

    def _labels(
        self, given: Record, places: dict[str, Place], taken: Set[Place]
    ) -> tuple[dict[str, Place], set[Place]]:
        """Also the fields that are named after a criterion whose label is elsewhere."""
        columns, superseded = self._columns, set[Place]()
        found = {name: places[path] for name, path in columns.labels.items() if path in places}
        expected = given.get("expected")
        own = (
            {field_key(name): label for name, label in expected.items()} if isinstance(expected, dict) else {}
        )
        for key, value in given.items():
            if key in DOCUMENTED or (key,) in taken or not (name := columns.criteria.get(field_key(key))):
                continue
            if name in columns.labels:
                superseded.add((key,))
            elif (other := own.get(field_key(key))) is None:
                found[name] = (key,)
            elif value in (None, "") or not self._checker.disagree(
                {name: spell(other)}, {name: spell(value)}
            ):
                superseded.add((key,))
            else:
                raise BadRecord(
                    f"`expected` and {quoted(key)} disagree; keep one, or add --column ignore={key}"
                )
        return found, superseded

    def _with_inputs(self, record: Record, inputs: dict[str | None, Any]) -> Record:
        own_label, listed = self._checker.input_fields.get("input"), inputs.pop(_LISTED, None)
        if listed is not None and not (inputs and isinstance(listed, list)):
            return record | {"inputs": listed}
        if not inputs:
            return record
        if inputs.keys() == {None} and not own_label:
            return record | {"input": inputs[None]}
        added = [
            short_input(value).as_record() | {"label": label or own_label} for label, value in inputs.items()
        ]
        return record | {"input": None, "inputs": [*(listed or ()), *added]}


def _remainder(given: Record, taken: Set[Place], ignored: Set[Place]) -> Record:
    """The fields that stay with the case. One that was set aside, or only partly used, is listed as ignored."""
    record, aside = {}, []
    kept_whole = {place[0] for place in taken if len(place) > 1 or place in ignored}
    for key, value in given.items():
        if key in kept_whole and not (key in ("expected", "human") and (key,) not in ignored):
            aside.append(f"{key} (own)" if key in READ_KEYS else key)
            record[aside[-1]] = value
        elif (key,) not in taken and key != IGNORED_FIELDS:
            record[key] = value
    return record | {IGNORED_FIELDS: aside} if aside else record


@lru_cache(maxsize=1024)
def _reading_order(name: str) -> tuple[bool, bool, str]:
    """Context after the question, and outputs last. Never the file's order, which would change a case's id."""
    is_material = looks_like_material(name, False)
    return is_material, is_material and not looks_like_material(name, True), field_key(name)


def _merged(record: Record, key: str, more: Record) -> Record:
    if not isinstance(own := record.get(key) or {}, dict):
        raise BadRecord(f"`{key}` is no object; set it aside with --column ignore={key}")
    return {key: own | more}
