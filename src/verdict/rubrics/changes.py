"""What differs between two rubrics, and in which part."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from verdict.rubrics.canonical import fields_of, normalized, plain
from verdict.rubrics.judges import DecisionJudge, RefJudge
from verdict.rubrics.parts import Part
from verdict.rubrics.schema import DEFAULT_THRESHOLD, Check, Criterion, NumericScale, Rubric


class Change(Struct, frozen=True):
    path: str
    part: Part
    before: Any
    after: Any
    """None on the side that lacks the value."""


def list_changes(before: Rubric, after: Rubric) -> list[Change]:
    """The edits as they stand in the files."""
    old, new = (replace(normalized(rubric), id=None) for rubric in (before, after))
    return list(_Differ(old, new).between(old, new, "", "notes"))


def changed_parts(before: Rubric, after: Rubric) -> set[Part]:
    """The parts in which the edits have an effect: a judge that nothing uses has none."""
    return {change.part for change in list_changes(_inlined(before), _inlined(after))}


def _inlined(rubric: Rubric) -> Rubric:
    criteria = tuple(
        replace(each, judge=rubric.judges_of(each), scale=None if each.choices else rubric.scale_of(each))
        for each in rubric.criteria
    )
    return replace(
        rubric,
        criteria=criteria,
        checks_judge=rubric.judges_of(rubric.checks[0])[0] if rubric.checks else None,
        judges={},
        default_judge=DecisionJudge(),
        scale=NumericScale(),
    )


class _Differ:
    def __init__(self, before: Rubric, after: Rubric) -> None:
        self._rubrics = before, after

    def between(self, old: Any, new: Any, path: str, part: Part) -> Iterator[Change]:
        if isinstance(old, RefJudge) != isinstance(new, RefJudge) or (
            isinstance(old, RefJudge) and old != new
        ):
            old, new = (
                r.resolve(j) if isinstance(j, RefJudge) else j
                for r, j in zip(self._rubrics, (old, new), strict=True)
            )
        if isinstance(old, Struct) and type(old) is type(new):
            yield from self._sections(old, new, path)
        elif isinstance(old, dict) and isinstance(new, dict):
            yield from self._mappings(old, new, path, part)
        elif isinstance(old, tuple) and isinstance(new, tuple):
            yield from self._lists(old, new, path, part)
        elif old != new:
            yield Change(path, part, plain(old), plain(new))

    def _sections(self, old: Struct, new: Struct, path: str) -> Iterator[Change]:
        for field in fields_of(type(old)):
            sides = [getattr(old, field.name), getattr(new, field.name)]
            if sides.count(None) == 1:
                sides = [
                    _inherited(r, old, field.name) if v is None else v
                    for r, v in zip(self._rubrics, sides, strict=True)
                ]
            if field.name == "checks_judge" and not all(rubric.checks for rubric in self._rubrics):
                continue
            yield from self.between(
                sides[0], sides[1], f"{path}.{field.key}".lstrip("."), field.part or "notes"
            )

    def _mappings(self, old: dict[str, Any], new: dict[str, Any], path: str, part: Part) -> Iterator[Change]:
        for key in old | new:
            if key in old and key in new:
                yield from self.between(old[key], new[key], f"{path}.{key}", part)
            else:
                # A choice without a description is still there, so its id stands in.
                before, after = (
                    plain(key if side[key] is None else side[key]) if key in side else None
                    for side in (old, new)
                )
                yield Change(f"{path}.{key}", part, before, after)
        is_ordered = path in ("criteria", "checks") or path.endswith(".choices")
        if is_ordered and [key for key in old if key in new] != [key for key in new if key in old]:
            yield Change(path, part, list(old), list(new))

    def _lists(self, old: tuple[Any, ...], new: tuple[Any, ...], path: str, part: Part) -> Iterator[Change]:
        if all(isinstance(entry, Criterion | Check) for entry in old + new):
            yield from self._mappings(
                {each.id: each for each in old}, {each.id: each for each in new}, path, part
            )
        elif len(old) == len(new) and all(isinstance(entry, Struct) for entry in old):
            for i, (before, after) in enumerate(zip(old, new, strict=True)):
                yield from self.between(before, after, f"{path}[{i}]", part)
        elif old != new:
            yield Change(path, part, plain(old), plain(new))


def _inherited(rubric: Rubric, section: Struct, name: str) -> Any:
    if name == "checks_judge":
        return rubric.default_judge
    if not isinstance(section, Criterion):
        return None
    inherited = {
        "judge": rubric.default_judge,
        "scale": rubric.scale,
        "threshold": DEFAULT_THRESHOLD,
        "rater": rubric.aggregation.rater,
    }
    return inherited.get(name)


def with_policy_of(rubric: Rubric, other: Rubric) -> Rubric:
    """`rubric`'s questions and judges, read under `other`'s policy wherever both have the same piece."""

    def blend(ours: Any, theirs: Any) -> Any:
        if isinstance(ours, Struct) and type(ours) is type(theirs):
            taken = {
                field.name: getattr(theirs, field.name)
                if field.part == "policy"
                else blend(getattr(ours, field.name), getattr(theirs, field.name))
                for field in fields_of(type(ours))
            }
            return replace(ours, **taken)
        if isinstance(ours, tuple) and isinstance(theirs, tuple):
            if all(isinstance(each, Criterion | Check) for each in ours + theirs):
                by_id = {each.id: each for each in theirs}
                return tuple(blend(each, by_id.get(each.id)) for each in ours)
            if len(ours) == len(theirs):
                return tuple(map(blend, ours, theirs))
        return ours

    blended: Rubric = blend(_inlined(rubric), _inlined(other))
    return blended
