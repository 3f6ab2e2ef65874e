"""The phrases that every view of a run or a diff shares."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import msgspec

from verdict.comparison.decision import Decision
from verdict.comparison.details import Output
from verdict.comparison.diff import CLASSES, CaseDiff, CriterionDiff, Diff
from verdict.comparison.explaining import DOUBTS, NOTHING_CHANGED, REJECTIONS
from verdict.comparison.figures import Figures
from verdict.comparison.runs import Run, Usage
from verdict.core.text import count, one_line, rate, short, spell

if TYPE_CHECKING:
    from verdict.comparison.tuning import Knob
    from verdict.wire.hub import CardNumbers
    from verdict.wire.reports import Report

MOCK_WARNING = "MOCK: these answers are made up, and say nothing about the rubric."

KINDS = {
    "rubric_change": "Rubric change",
    "policy_change": "Policy change",
    "no_change": "No change",
    "different_conditions": "Different conditions",
    "skill_change": "Skill change",
}
CLASS_NAMES = {name: name for name in CLASSES} | {
    "asked_human": "asked a human",
    "near_boundary": "near the boundary",
}
_DIFFERENCES = {"model_unverified": "model not verified", "question_format": "question format"}
_TONES = ("reject", "worse", "manual_review", "unclear", "better", "promote")
WORST_FIRST = ("regressed", "error", "missing", "asked_human", "changed", "fixed", "kept")


def kind(diff: Diff) -> str:
    listed = ", ".join(_DIFFERENCES.get(name, name) for name in diff.differences)
    return f"{KINDS[diff.kind]} ({listed})" if diff.kind == "different_conditions" else KINDS[diff.kind]


def tone(diff: Diff) -> str:
    """The worse of the two yardsticks', and never a good one while something is unchecked."""
    worst = min(
        (each.decision.decision if each.decision else each.reading for each in diff.comparisons),
        key=_TONES.index,
    )
    return (
        "warning"
        if worst not in ("reject", "worse") and any(each.unchecked for each in diff.comparisons)
        else worst
    )


def reading(diff: Diff) -> str:
    own, *earlier = map(_reading, diff.comparisons)
    said = f"{own}, but {earlier[0]} by the base's yardstick" if earlier and earlier[0] != own else own
    return f"{said}; not all was checked" if any(each.unchecked for each in diff.comparisons) else said


def _reading(diff: Diff) -> str:
    if diff.decision:
        return diff.decision.decision.replace("_", " ")
    if diff.reading != "unclear":
        return diff.reading
    if not any(each.of for each in diff.criteria.values()):
        return "nothing to judge by" if diff.unchecked else "no labels to judge by"
    has_moved = (
        diff.counts["regressed"]
        or diff.counts["fixed"]
        or any(each.wins or each.losses or each.fixed or each.regressed for each in diff.criteria.values())
    )
    return "unclear" if has_moved else "no labelled case moved"


def undecided(diff: Diff) -> str | None:
    """What must be read before any rate."""
    parts = [
        f"{diff.counts[name]:,} of {count(len(diff.cases), 'case')} {what}"
        for name, what in (
            ("error", "ended in an error"),
            ("missing", "cannot be paired"),
            ("asked_human", "wait for a person"),
        )
        if diff.counts[name]
    ]
    return f"{'; '.join(parts)}. The rates below leave out what was not decided." if parts else None


def structure(diff: Diff) -> list[str]:
    groups = (("Added", diff.added), ("Removed", diff.removed), ("Rescaled, so not compared", diff.rescaled))
    return [f"{title}: {', '.join(names)}" for title, names in groups if names]


def reasons(decision: Decision) -> list[tuple[str, str]]:
    return [(reason, (REJECTIONS | DOUBTS).get(reason, "")) for reason in decision.reasons]


def figures(decision: Decision) -> list[tuple[str, str]]:
    """What a decision rests on, as titles and their values."""
    found = decision.figures
    if not found.pairs:
        return (
            []
            if decision.why == NOTHING_CHANGED
            else [("cases", f"none of {found.of:,} was scored on both sides")]
        )
    interval = "" if found.interval is None else ", 95% interval {:+.3f} to {:+.3f}".format(*found.interval)
    cost = "not known" if found.cost is None else " → ".join(f"${each:.6f}" for each in found.cost)
    judges = "no price known" if found.judge_cost is None else money(found.judge_cost)
    return [
        (
            "mean score",
            "{:.3f} → {:.3f}".format(*found.mean)
            + f" over {found.pairs:,} of {count(found.of, 'case')}{interval}",
        ),
        ("cases", f"{found.better:,} better, {found.worse:,} worse; one-sided {p_value(found.p_value)}"),
        *_rollouts(found),
        *((name, f"{old:.3f} → {new:.3f}") for name, (old, new) in list(found.dimensions.items())[:12]),
        ("lowest score", "{:.3f} → {:.3f}".format(*found.lowest)),
        ("cost a case", f"{cost}; judges, in all: {judges}"),
        ("median latency", "{:.2f} s → {:.2f} s".format(*found.latency)),
    ]


def _rollouts(found: Figures) -> list[tuple[str, str]]:
    if not found.rollouts:
        return []
    agent = "not steady" if not found.steady else "steady" if found.better or found.worse else "steady so far"
    others = (("errors", found.errors), ("cut off", found.cut_off))
    return [
        ("rollouts", "{:,} → {:,}; ".format(*found.rollouts) + f"the agent is {agent}"),
        *((title, "{:,} → {:,}".format(*sides)) for title, sides in others if sides and any(sides)),
    ]


def output(given: Output) -> str:
    text = "(no output)" if given.text is None else given.text
    return f"[{given.remark}] {text}" if given.remark else text


def held_out(knob: "Knob") -> str:
    metric = (
        f"{knob.metric} {knob.figures[0]:.3g} → {knob.figures[1]:.3g}, agreement " if knob.figures else ""
    )
    return f"{metric}{rate(*knob.before)} → {rate(*knob.after)} held out"


def class_title(diff: Diff, name: str) -> str:
    """For a skill, a wrong answer is kept apart from a run that broke."""
    return "Broken runs" if diff.decision and name == "error" else CLASS_NAMES[name].capitalize()


def worst_first(cases: Iterable[CaseDiff]) -> list[CaseDiff]:
    def rank(case: CaseDiff) -> tuple[int, bool, bool]:
        is_excused = case.class_ == "regressed" and all(
            row.excused for row in case.rows.values() if row.class_ == "regressed"
        )
        return WORST_FIRST.index(case.class_), is_excused, not case.near_boundary

    return sorted(cases, key=rank)


def remarks_on_method(diff: Diff) -> list[str]:
    found = []
    if early := diff.stopped_early:
        found.append(
            f"Stopped after {count(early.asked, 'case')}, and left {early.unasked:,} unasked. "
            "The p-values hold wherever a run stops; rates and intervals would not, and are left out."
        )
    if checked := diff.confirmation:
        flips = count(checked.flips, "flipped row")
        found.append(
            f"{flips} asked {checked.repeats} more times: {checked.unstable:,} unstable, "
            "which `regressed` does not count. The readings keep the first answers."
        )
        if checked.losing:
            found.append(
                f"Taken together, the repeats show the head losing on {', '.join(checked.losing)}, so nothing there is excused."
            )
    if diff.attribution:
        for part, effect in (("wording", diff.attribution.wording), ("policy", diff.attribution.policy)):
            moved = ", ".join(
                f"{effect.counts[name]:,} {name}"
                for name in ("fixed", "regressed", "changed")
                if effect.counts[name] or name != "changed"
            )
            found.append(f"The {part} alone: {moved} ({effect.reading}).")
    return found


def moves(each: CriterionDiff) -> str:
    return f"{each.fixed:,} fixed and {each.regressed:,} regressed of {each.of:,}"


def points(each: CriterionDiff) -> str:
    return f"{(each.head_agreed - each.base_agreed) / each.of * 100:+.1f} pts" if each.of else ""


def interval(each: CriterionDiff) -> str:
    return f"{each.interval[0] * 100:+.1f} to {each.interval[1] * 100:+.1f}" if each.interval else ""


def p_value(p: float | None) -> str:
    return "" if p is None else "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def decided(each: CriterionDiff) -> str:
    """Said only where a side decided more than both did."""
    if each.base_decided == each.head_decided == each.of:
        return ""
    return f"base decided {each.base_decided:,}, head {each.head_decided:,}"


def mean_total(run: Run) -> str:
    return (
        "none"
        if run.mean_score is None
        else f"{spell(round(run.mean_score, 2))} over {count(run.scored, 'case')}"
    )


def money(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 1 else f"${cost:.4f}" if cost >= 0.0001 or not cost else "under $0.0001"


def spent(calls: int, usage: Usage, noun: str = "judge call") -> str:
    parts = [count(calls, noun)]
    if usage.input_tokens or usage.output_tokens:
        parts.append(f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out")
        parts.append("no price known" if usage.cost is None else money(usage.cost))
    return " · ".join(parts)


def models(*runs: Run) -> str:
    return " → ".join(dict.fromkeys(one_line(", ".join(run.models)) or "no model" for run in runs))


def agreement(run: Run) -> str:
    """Over all labelled rows."""
    labelled = sum(each.of for each in run.agreement.values())
    return rate(sum(each.agreed for each in run.agreement.values()), labelled) if labelled else "–"


def remarks(run: Run) -> list[str]:
    found = (
        not run.complete and "partial",
        run.mock and "mock",
        bool(run.watched) and "stopped early",
        run.errors and count(run.errors, "error"),
        run.needs_human and f"{run.needs_human:,} waiting",
        run.rescored_from and "rescored",
        bool(run.unchecked) and "unchecked",
    )
    return [each for each in found if each]


def whole(given: Any) -> str:
    """One side of a change."""
    if given is None:
        return "(none)"
    return (
        msgspec.json.format(msgspec.json.encode(given), indent=0).decode()
        if isinstance(given, dict | list)
        else spell(given)
    )


def value(given: Any, width: int = 200) -> str:
    return one_line(whole(given), width)


def reported(report: "Report") -> str:
    run, comparison = report.run, report.comparison
    parts = [f"{name} {rate(each.agreed, each.of)}" for name, each in run.agreement.items() if each.of][:4]
    parts.append(f"{count(run.cases, 'case')} of {run.dataset}{', filtered' * run.filtered}")
    gaps = run.errors and count(run.errors, "error"), run.needs_human and f"{run.needs_human:,} waiting"
    parts[:0] = [*(f"unchecked: {each.why}" for each in report.unchecked[:3]), *(gap for gap in gaps if gap)]
    if comparison:
        fixed, regressed = comparison.counts.get("fixed", 0), comparison.counts.get("regressed", 0)
        parts.append(f"{fixed:,} fixed and {regressed:,} regressed from {short(comparison.base.version_id)}")
        parts += [f"{comparison.accepted:,} accepted"] if comparison.accepted else []
    return " · ".join(parts)


def card_numbers(numbers: "CardNumbers") -> str:
    public = "all of its cases are public" if numbers.all_cases_public else "not all of its cases are public"
    judged = f"{count(numbers.cases, 'case')} and {count(numbers.errors, 'error')}"
    judges = ", ".join(numbers.models) or "rules"
    return f"{rate(numbers.agreed, numbers.of)} agree, with {judges}, in a run of {judged}; {public}."
