"""In a skill's diff, a move that the agent's noise explains is `changed`: neither fixed nor regressed."""

from msgspec.structs import replace

from verdict.comparison.compare import count_classes
from verdict.comparison.diff import CLASSES, Diff
from verdict.comparison.noise import GAIN_LEVEL, PASSED, SCORE, Analysis, Aspect
from verdict.comparison.rollouts import dimension_of
from verdict.comparison.trends import overall_trend
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import OVERALL


def discount_noise(diff: Diff, analysis: Analysis, plan: Plan) -> None:
    """The analysis is of the same cases, in the same order."""
    if analysis.is_steady:
        return
    # A row of a check has no dimension, and any criterion may have a gate.
    aspects = {name: {Aspect("gate", name)} for name in diff.criteria} | {OVERALL: {PASSED, *analysis.gates}}
    for criterion in plan.rubric.criteria:
        aspects[criterion.id].add(Aspect("dimension", dimension_of(criterion)))
    losing = {name for name, own in aspects.items() if not own.isdisjoint(analysis.fallen)}
    has_fallen, has_risen = SCORE in analysis.fallen, analysis.tails[SCORE].gain <= GAIN_LEVEL
    broken = {runs.case for runs, _ in analysis.broken}
    for case, pair in zip(diff.cases, analysis.pairs, strict=True):
        has_gained = has_risen and all(row.class_ != "regressed" for row in case.rows.values())
        for name, row in case.rows.items():
            is_real = {"fixed": has_gained, "regressed": has_fallen or name in losing or pair.case in broken}
            if not is_real.get(row.class_, True):
                case.rows[name], totals = replace(row, class_="changed"), diff.criteria[name]
                totals.fixed -= row.class_ == "fixed"
                totals.regressed -= row.class_ == "regressed"
                totals.changed += 1
        if case.class_ in ("fixed", "regressed"):
            case.class_ = min((row.class_ for row in case.rows.values()), key=CLASSES.index)
    for name, totals in diff.criteria.items():
        if name in losing or totals.reading == "worse" or not has_risen:
            totals.reading = "worse" if name in losing else "unclear"
    diff.counts, diff.reading = count_classes(diff.cases), overall_trend(diff.criteria.values())
