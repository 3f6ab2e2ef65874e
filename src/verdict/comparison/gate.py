"""`--fail-on`: which results stop a merge. A gate must never pass by seeing less."""

from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from verdict.comparison.decision import Decision
from verdict.comparison.diff import CLASSES, CaseDiff, Diff
from verdict.core.errors import InputError, suggest
from verdict.core.text import count, quoted

PER_CASE = (*CLASSES, "near_boundary")
CONDITIONS = (*PER_CASE, "worse", "different_conditions", "reject", "manual_review")


def parse_conditions(given: str | Iterable[str]) -> list[str]:
    listed = (
        given.split(",") if isinstance(given, str) else [part for each in given for part in each.split(",")]
    )
    names = [name.strip().casefold().replace("-", "_") for name in listed if name.strip()]
    for name in names:
        if name not in CONDITIONS:
            raise InputError(f"--fail-on does not know {quoted(name)}", hint=suggest(name, CONDITIONS))
    return list(dict.fromkeys(names))


def case_key(case: CaseDiff) -> str:
    """With its inputs' digest, because another file may use the same id for another case."""
    return f"{case.id} ({case.digest[:8]})"


def require_whole(conditions: Collection[str]) -> None:
    if per_case := [name for name in conditions if name in PER_CASE]:
        raise InputError(
            f"--stop-early leaves cases unasked, so it cannot gate on `{per_case[0]}`",
            hint="Drop --stop-early, or use --fail-on worse, which catches only large falls.",
        )


def regressions(diff: Diff) -> dict[str, list[str]]:
    """By case, the criteria that regressed."""
    found = {
        case_key(case): [
            name for name, row in case.rows.items() if row.class_ == "regressed" and row.excused != "unstable"
        ]
        for case in diff.cases
        if case.class_ in ("regressed", "error")
    }
    return {case_id: names for case_id, names in found.items() if names}


def excuse(diff: Diff, accepted: Mapping[str, Collection[str]], dropped: Collection[str]) -> None:
    """Mark exactly these regressions, and these lost criteria, as accepted."""
    diff.unguarded = [name for name in diff.unguarded if name not in dropped]
    for case in diff.cases:
        for name in accepted.get(case_key(case), ()):
            if name in case.rows and case.rows[name].class_ == "regressed" and not case.rows[name].excused:
                case.rows[name] = replace(case.rows[name], excused="accepted")


def tripped(diff: Diff, conditions: Collection[str]) -> list[str]:
    """Why the gate fails, if it does. Raises InputError when it had nothing to look at."""
    reasons = list(dict.fromkeys(reason for condition in conditions for reason in _reasons(diff, condition)))
    if diff.decision is None and conditions and set(conditions) <= {"reject", "manual_review"}:
        raise InputError(
            "Only a skill's diff has a decision to fail on", hint="For a rubric, use `regressed` or `worse`."
        )
    needs_labels = [name for name in conditions if name in ("regressed", "worse")]
    if not reasons and needs_labels and not any(each.of for each in diff.criteria.values()):
        raise InputError(
            f"--fail-on {needs_labels[0]} has nothing to check: no labelled case was decided on both sides",
            hint="Label the cases (in a table, --column CRITERION=HEADER), or gate on `changed`.",
        )
    return reasons


def decision_reasons(decision: Decision, conditions: Collection[str]) -> list[str]:
    """A gate that stops a doubt also stops a rejection."""
    is_stopped = conditions and decision.decision in ("reject", *conditions)
    return [f"{decision.decision} ({', '.join(decision.reasons)})"] if is_stopped else []


def _reasons(diff: Diff, condition: str) -> list[str]:
    if condition in ("reject", "manual_review"):
        return decision_reasons(diff.decision, [condition]) if diff.decision else []
    if condition == "worse":
        return [f"`{name}` is worse" for name, each in diff.criteria.items() if each.reading == "worse"]
    if condition == "different_conditions":
        return [f"different conditions ({', '.join(diff.differences)})"] if diff.kind == condition else []
    if condition in ("near_boundary", "error", "missing"):
        cases = diff.counts[condition]
    else:
        cases = sum(
            any(row.class_ == condition and not row.excused for row in case.rows.values())
            for case in diff.cases
            if case.class_ != "kept" or condition == "kept"
        )
    reasons = [f"{count(cases, 'case')}: {condition}"] if cases else []
    if condition == "regressed":
        reasons += [f"the labelled criterion `{name}` was removed or rescaled" for name in diff.unguarded]
    return reasons
