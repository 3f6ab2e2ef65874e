"""From one record of a case file, in its long or short form, to a case."""

from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

from verdict.cases.case import MAX_CASE, Case, Split
from verdict.cases.inputs import Input, JsonInput, TextInput, digest_inputs
from verdict.core.errors import InvalidFile, suggest
from verdict.core.files import read_text
from verdict.core.text import quoted, spell
from verdict.rubrics.measures import fold, yes_or_no
from verdict.rubrics.readings import Value

READ_KEYS = {"id", "input", "inputs", "expected", "human", "split", "tags", "visibility", "private"}
_CONTENT_KEYS = {"text": "text", "json": "data", "file": "path"}
_SPLITS: dict[str, Split] = {
    "development": "development",
    "dev": "development",
    "evaluation": "evaluation",
    "eval": "evaluation",
}


class BadRecord(ValueError):
    """What is wrong with one record, and the fix."""


class RecordReader:
    def __init__(self, folder: Path | None = None, project: Path | None = None) -> None:
        """`file` inputs are relative to `folder` and stay inside `project`. Without these they are refused."""
        self._folder = folder
        self._project = project
        self.files: set[Path] = set()

    def case(self, record: Any) -> Case:
        """The id is empty when the record gives neither id nor name."""
        if not isinstance(record, dict):
            raise BadRecord('a case must be an object, such as {"input": "…"}')
        inputs = self._inputs(record)
        case = Case(_name(record, "id") or _name(record, "name"), digest_inputs(inputs), inputs=inputs)
        if "expected" in record:
            case.expected = _labels(record["expected"], "expected")
        if not record.keys() <= {"id", "input", "inputs", "expected"}:
            _read_details(record, case)
        return case

    def _inputs(self, record: dict[str, Any]) -> tuple[Input, ...]:
        short, long = record.get("input"), record.get("inputs")
        if short is not None and long is not None:
            raise BadRecord("both `input` and `inputs` are given; keep one")
        if long is not None:
            if not isinstance(long, list) or not long:
                raise BadRecord('`inputs` must be a list, such as [{"type": "text", "text": "…"}]')
            inputs = tuple(map(self._input, long))
        elif "input" in record:
            inputs = (short_input(short),)
        else:
            raise BadRecord(
                f"the case has no `input`; its keys are {', '.join(map(quoted, list(record)[:8])) or 'none'}. "
                "Name the one to judge with --column input=KEY"
            )
        if all(isinstance(each, TextInput) and (not each.text or each.text.isspace()) for each in inputs):
            raise BadRecord("the input is empty; fill it in or remove the case")
        return inputs

    def _input(self, entry: Any) -> Input:
        if not isinstance(entry, dict):
            raise BadRecord('each of `inputs` must be an object, such as {"type": "text", "text": "…"}')
        kind = spell(entry.get("type", ""))
        if kind not in _CONTENT_KEYS:
            raise BadRecord(f"inputs of type {quoted(kind)} are not supported; use text, json or file")
        key = _CONTENT_KEYS[kind]
        allowed = ("type", key, "label", "tags")
        if unknown := [name for name in entry if name not in allowed]:
            raise BadRecord(f"a {kind} input has no key {quoted(unknown[0])}. {suggest(unknown[0], allowed)}")
        if key not in entry or (kind != "json" and not isinstance(entry[key], str)):
            raise BadRecord(f"a {kind} input needs `{key}`{'' if kind == 'json' else ' as text'}")
        label, tags = _name(entry, "label") or None, _tags(entry.get("tags"))
        if kind == "json":
            return JsonInput(entry[key], label=label, tags=tags)
        return TextInput(entry[key] if kind == "text" else self._file(entry[key]), label=label, tags=tags)

    def _file(self, name: str) -> str:
        if self._folder is None or self._project is None:
            raise BadRecord("a `file` input works only in a case file; give its text instead")
        path = (self._folder / name.replace("\0", "")).resolve()
        if not path.is_relative_to(self._project):
            raise BadRecord(f"the file {quoted(name)} is outside the project; move it inside")
        # A pull request could otherwise show the repository's own credentials to a judge, or in a comment.
        if any(
            part in (".git", ".verdict") or part.startswith(".env")
            for part in path.relative_to(self._project).parts
        ):
            raise BadRecord(f"the file {quoted(name)} may hold credentials, and is not read")
        self.files.add(self._folder / name)
        try:
            return read_text(path, MAX_CASE)
        except InvalidFile as error:
            raise BadRecord(f"the file {quoted(name)}: {error.problems[0].message}") from None


def short_input(value: Any) -> Input:
    if isinstance(value, str):
        return TextInput(value)
    if not isinstance(value, dict | list | int | float | None):
        raise BadRecord(f"an input is text or JSON, not {type(value).__name__}")
    if value != value:
        raise BadRecord(
            "the input is NaN, which is how a data frame spells an empty cell; fill it in or remove the case"
        )
    return (
        JsonInput(value)
        if isinstance(value, dict | list)
        else TextInput("" if value is None else spell(value))
    )


def _read_details(record: dict[str, Any], case: Case) -> None:
    human = record.get("human") or {}
    if not isinstance(human, dict):
        raise BadRecord("`human` must be an object with `criteria` or `passed`")
    if unknown := [
        key for key in human if key not in ("criteria", "passed") and _nearest(key, ("criteria", "passed"))
    ]:
        raise BadRecord(
            f"`human` has no key {quoted(unknown[0])}. {suggest(unknown[0], ('criteria', 'passed'))}"
        )
    for name, label in _labels(human.get("criteria"), "human.criteria").items():
        if fold(case.expected.setdefault(name, label)) != fold(label):
            raise BadRecord(f"`expected` and `human.criteria` disagree on {quoted(name)}; keep one")
    visibility = fold(_name(record, "visibility"))
    if visibility not in ("", "public", "private"):
        raise BadRecord(f"`visibility` is {quoted(visibility)}; use public or private")
    if (is_marked := yes_or_no(_name(record, "private") or "no")) is None:
        raise BadRecord("`private` must be true or false")
    case.private = is_marked or visibility == "private"
    # A field that was mapped by mistake may hold the case's text.
    shown = (lambda _: "something else") if case.private else quoted
    if (passed := human.get("passed")) not in (None, ""):
        case.passed = yes_or_no(spell(passed))
        if case.passed is None:
            raise BadRecord(f"`human.passed` is {shown(passed)}; use true or false")
    if split := _name(record, "split"):
        if fold(split) not in _SPLITS:
            raise BadRecord(f"`split` is {shown(split)}; use development or evaluation")
        case.split = _SPLITS[fold(split)]
    case.tags = _tags(record.get("tags"))
    case.extra = {key: value for key, value in record.items() if key not in READ_KEYS} or None
    for key, value in (case.extra or {}).items():
        # Under a misspelt key, a label would silently stop counting and a private case would be shown.
        meant = _nearest(key, ("expected", "human", "split", "visibility", "private"))
        if meant and (key.casefold() == meant or _could_be(meant, value)):
            raise BadRecord(f"write the key {quoted(key)} as `{meant}`")


def _could_be(key: str, value: Any) -> bool:
    if key in ("expected", "human"):
        return isinstance(value, dict)
    if key == "private":
        return bool(yes_or_no(value))
    return fold(value) in (_SPLITS if key == "split" else ("private",))


@lru_cache(maxsize=256)
def _nearest(key: str, names: tuple[str, ...]) -> str | None:
    return next(iter(get_close_matches(key.casefold()[:40], names, n=1, cutoff=0.8)), None)


def _name(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict | list):
        raise BadRecord(f"`{key}` must be text")
    return "" if value is None else spell(value)


def _labels(given: Any, key: str) -> dict[str, Value]:
    if given is None:
        return {}
    if not isinstance(given, dict):
        raise BadRecord(f'`{key}` must name its criterion, such as {{"team": "billing"}}')
    labels: dict[str, Value] = {}
    for name, label in given.items():
        if isinstance(label, dict | list):
            raise BadRecord(f"the label for {quoted(name)} must be one value")
        if isinstance(label, str):
            label = label.strip() or None
        elif type(label) is int:
            label = str(label)
        if label is not None:
            labels[name] = label
    return labels


def _tags(given: Any) -> tuple[str, ...]:
    listed = given.replace(";", ",").split(",") if isinstance(given, str) else given or []
    if not isinstance(listed, list | tuple):
        raise BadRecord("`tags` must be a list")
    return tuple(filter(None, (spell(tag).strip() for tag in listed)))
