"""`--column NAME=PATH`: which field of a file is which part of a case."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, field

from verdict.cases.paths import field_key
from verdict.core.errors import InputError, suggest
from verdict.core.text import quoted

IGNORE = "ignore"
PASSED = "human.passed"
DETAILS = {
    name.casefold(): name
    for name in ("id", "name", "split", "tags", "visibility", "private", "kind", "note", "labelSource")
}
_LABEL_PREFIXES = ("expected.", "human.criteria.")

GivenColumns = Mapping[str, str | Sequence[str]]
"""Only `ignore` takes several paths."""


class Columns(Struct):
    """Each holds paths, by what they are read as."""

    criteria: dict[str, str]
    """The ids that a label can be for, by their `field_key`."""
    input: str | None = None
    labelled_inputs: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    details: dict[str, str] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)

    @property
    def inputs(self) -> list[str]:
        return [*filter(None, [self.input]), *self.labelled_inputs.values()]

    @property
    def paths(self) -> list[str]:
        return [*self.inputs, *self.labels.values(), *self.details.values(), *self.ignored]

    def criterion_for(self, key: str) -> str | None:
        """The criterion whose labels a column of this name holds."""
        for prefix in _LABEL_PREFIXES:
            if key.startswith(prefix):
                return self.criteria.get(key.removeprefix(prefix), key.removeprefix(prefix))
        return None if key == "id" else self.criteria.get(key)


def parse_columns(given: GivenColumns, criteria: Iterable[str]) -> Columns:
    columns = Columns({field_key(each): each for each in criteria})
    for name, path in given.items():
        key = field_key(name)
        if key == IGNORE:
            columns.ignored += [path] if isinstance(path, str) else path
        elif not (isinstance(path, str) and path.strip()):
            raise InputError(f"--column {quoted(name)} takes one field's name or path")
        elif key == "input":
            columns.input = path
        elif key.startswith("input.") and (label := name.partition(".")[2].strip()):
            columns.labelled_inputs[label] = path
        elif criterion := columns.criterion_for(key):
            columns.labels[criterion] = path
        elif detail := detail_for(key):
            columns.details[detail] = path
        else:
            known = ["input", "input.LABEL", *columns.criteria.values(), *DETAILS.values(), IGNORE]
            raise InputError(
                f"--column names {quoted(name)}, which is no criterion or field. {suggest(key, known)}",
                hint=f"For an input with that label, write --column input.{name}={path}.",
            )
    return columns


def detail_for(key: str) -> str | None:
    return PASSED if key in ("passed", PASSED) else DETAILS.get(key)
