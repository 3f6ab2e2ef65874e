"""`--fail-on`: which results stop a merge. A gate must never pass by seeing less."""

from collections.abc import Collection, Iterable

from verdict.comparison.acceptance import bad_readings, rejections
from verdict.comparison.agreement import LabelCheck
from verdict.comparison.decision import Decision
from verdict.comparison.diff import CLASSES, Diff
from verdict.comparison.runs import Run
from verdict.core.errors import GateFailed, InputError, suggest
from verdict.core.text import count, quoted

PER_CASE = (*CLASSES, "near_boundary")
STRICT = ("regressed", "worse", "reject", "manual_review")
"""These ask for a change to be shown harmless, so they let nothing through unchecked."""
CONDITIONS = (*PER_CASE, "worse", "different_conditions", "reject", "manual_review")


def parse_conditions(given: str | Iterable[str]) -> list[str]:
    if not isinstance(given, Iterable):
        raise InputError(
            f"`fail_on` names conditions, and is not {quoted(given)}", hint=suggest("", CONDITIONS)
        )
    listed = ",".join([given] if isinstance(given, str) else map(str, given)).split(",")
    names = [name.strip().casefold().replace("-", "_") for name in listed if name.strip()]
    for name in names:
        if name not in CONDITIONS:
            raise InputError(f"--fail-on does not know {quoted(name)}", hint=suggest(name, CONDITIONS))
    return list(dict.fromkeys(names))


def require_whole(conditions: Collection[str]) -> None:
    if per_case := [name for name in conditions if name in PER_CASE]:
        raise InputError(
            f"--stop-early leaves cases unasked, so it cannot gate on `{per_case[0]}`",
            hint="Drop --stop-early, or use --fail-on worse, which catches only large falls.",
        )


def enforce(diff: Diff, conditions: Collection[str], command: str = "verdict diff …") -> None:
    """Raises GateFailed with the command that resolves it, or InputError when there was nothing to look at."""
    if diff.decision is None and conditions and set(conditions) <= {"reject", "manual_review"}:
        raise InputError(
            "Only a skill's diff has a decision to fail on", hint="For a rubric, use `regressed` or `worse`."
        )
    reasons = _reasons(diff, conditions)
    by_yardstick = [
        f"by the base's yardstick, {each}"
        for each in yardstick_reasons(diff, conditions)
        if each not in reasons
    ]
    if reasons or by_yardstick:
        hint = _way_out(diff, conditions, command, can_accept=bool(by_yardstick))
        raise GateFailed("; ".join(reasons + by_yardstick), hint=hint)
    if not diff.accepted:
        _require_something_compared(diff, conditions)


def yardstick_reasons(diff: Diff, conditions: Collection[str] = ("regressed", "worse")) -> list[str]:
    """Only the strict conditions apply, since nothing could mend an error in a case that is gone."""
    if not (earlier := diff.yardstick and diff.yardstick.diff):
        return []
    is_settled = set(bad_readings(earlier)) <= set(earlier.accepted)
    return _reasons(earlier, [name for name in conditions if name in STRICT], with_readings=not is_settled)


def enforce_bounds(check: LabelCheck, run: Run, least: float | None, most_error: float | None) -> None:
    """The same for one run against its labels."""
    reasons = [] if least is None else [f"Under {least:.1%}: {each}" for each in check.under(least)]
    reasons += (
        [] if most_error is None else [f"Over {most_error:g}: {each}" for each in check.over(most_error)]
    )
    if reasons := reasons + [f"unchecked: {each.why}" for each in run.unchecked]:
        raise GateFailed("; ".join(reasons))
    criteria = check.criteria.values()
    if least is not None and all(each.figure is None for each in criteria):
        raise InputError(
            "--min-agreement has nothing to check: no judge decided a case with the label that it needs"
        )
    if most_error is not None and all(each.mean_error is None for each in criteria):
        raise InputError("--max-error has nothing to check: no numeric or ordinal criterion has labels")


def is_strict(conditions: Collection[str]) -> bool:
    return any(name in STRICT for name in conditions)


def decision_reasons(decision: Decision, conditions: Collection[str]) -> list[str]:
    """A gate that stops a doubt also stops a rejection."""
    is_stopped = conditions and decision.decision in ("reject", *conditions)
    return [f"{decision.decision} ({', '.join(decision.reasons)})"] if is_stopped else []


def _reasons(diff: Diff, conditions: Collection[str], *, with_readings: bool = True) -> list[str]:
    reasons = [f"unchecked: {each.why}" for each in diff.unchecked] if is_strict(conditions) else []
    for condition in conditions:
        if cases := _cases(diff, condition):
            reasons.append(f"{count(cases, 'case')}: {condition}")
        reasons += _readings(diff, condition) if with_readings else ()
    return list(dict.fromkeys(reasons))


def _readings(diff: Diff, condition: str) -> list[str]:
    if condition == "worse":
        return [f"`{name}` is worse" for name, each in diff.criteria.items() if each.reading == "worse"]
    if condition == "different_conditions":
        return [f"different conditions ({', '.join(diff.differences)})"] if diff.kind == condition else []
    if diff.decision is None or condition not in STRICT:
        return []
    is_accepted = condition == "regressed" and set(rejections(diff)) <= set(diff.accepted)
    return [] if is_accepted else decision_reasons(diff.decision, [condition])


def _cases(diff: Diff, condition: str) -> int:
    if condition in ("near_boundary", "error", "missing") or condition not in CLASSES:
        return diff.counts.get(condition, 0)
    return sum(
        any(row.class_ == condition and not row.excused for row in case.rows.values())
        for case in diff.cases
        if case.class_ != "kept" or condition == "kept"
    )


def _way_out(diff: Diff, conditions: Collection[str], command: str, *, can_accept: bool) -> str | None:
    kinds = {each.kind for one in diff.comparisons for each in one.unchecked if is_strict(conditions)}
    if "replaced_model" in kinds:
        return f"To ask today's model: {command} --rerun"
    can_accept |= bool(kinds or ("regressed" in conditions and _reasons(diff, ["regressed"])))
    if diff.counts["error"] and "error" in conditions:
        return f"If the failed cases always fail, mend or remove them. Otherwise ask them again: {command}"
    if diff.counts["error"] and "undecided" in kinds:
        return f"Ask the failed cases again, adding --accept if they always fail: {command}"
    return f"If that is meant, record it and commit verdict.lock: {command} --accept" if can_accept else None


def require_pairs(diff: Diff) -> None:
    if diff.counts["missing"] == len(diff.cases):
        raise InputError(
            "The two sides have no case in common, so there is nothing to compare",
            hint="Run both on the same cases.",
        )


def _require_something_compared(diff: Diff, conditions: Collection[str]) -> None:
    if diff.was_not_run:
        return
    require_pairs(diff)
    if not diff.criteria:
        hint = "A criterion is matched by its id, and must keep its scale."
        raise InputError(
            "The two sides have no criterion in common, so there is nothing to compare", hint=hint
        )
    needs_labels = [name for name in conditions if name in ("regressed", "worse")]
    if needs_labels and not any(each.of for one in diff.comparisons for each in one.criteria.values()):
        raise InputError(
            f"--fail-on {needs_labels[0]} has nothing to check: no labelled case was decided on both sides",
            hint="Label the cases (in a table, --column CRITERION=HEADER), or gate on `changed`.",
        )
