"""`diff --confirm`: asking the flipped rows again, to tell a change from a judge's noise."""

from collections import defaultdict

from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.comparison.details import side_answer
from verdict.comparison.diff import CaseDiff, Confirmation, Diff
from verdict.comparison.repeats import Repeats, head_is_losing
from verdict.comparison.runs import Judged
from verdict.engine.judging import Engine
from verdict.rubrics.answers import Outcome
from verdict.rubrics.plan import Slot
from verdict.rubrics.schema import OVERALL
from verdict.runs.executor import Executor
from verdict.runs.results import Results
from verdict.runs.runner import Job


def confirm_flips(executor: Executor, diff: Diff, sides: tuple[Results, Results], repeats: int) -> None:
    """The statistics keep the first answers. Only the rows' `excused` changes."""
    flips = [
        (case, names)
        for case in diff.cases
        if (
            names := [
                name
                for name, row in case.rows.items()
                if row.class_ in ("fixed", "regressed") and not row.undecided
            ]
        )
    ]
    # The head first, as in a run: its answers are the likelier to be new, and so to name today's model.
    head, base = (_repeated(executor, diff, sides[side], side, flips, repeats) for side in (1, 0))
    by_criterion: defaultdict[str, list[tuple[CaseDiff, Repeats]]] = defaultdict(list)
    for case, names in flips:
        for name in names:
            # An error, or a repeat by another model, excuses nothing.
            if len(base[case.id, name]) == len(head[case.id, name]) == repeats:
                by_criterion[name].append((case, Repeats(base[case.id, name], head[case.id, name])))
    diff.confirmation = found = Confirmation(repeats, sum(len(names) for _, names in flips), 0)
    for name, rows in by_criterion.items():
        if head_is_losing([again for _, again in rows]):
            found.losing.append(name)
            continue
        for case, again in rows:
            if (again.loss if case.rows[name].class_ == "regressed" else -again.loss) <= 0:
                case.rows[name] = replace(case.rows[name], excused="unstable")
                found.unstable += 1


def _repeated(
    executor: Executor,
    diff: Diff,
    results: Results,
    side: int,
    flips: list[tuple[CaseDiff, list[str]]],
    repeats: int,
) -> defaultdict[tuple[str, str], list[int]]:
    """By case and criterion, how many steps off this side was in each repeat that it decided."""
    plan, by_position = results.plan, {case.positions[side] or 0: (case, names) for case, names in flips}
    slots = {item.id: {each.index for each in item.raters() if isinstance(each, Slot)} for item in plan.items}
    slots[OVERALL] = set(range(len(plan.slots)))
    steps: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def without_flipped(position: int) -> list[Outcome]:
        asked = set().union(*(slots[name] for name in by_position[position][1]))
        return [
            None if index in asked else outcome for index, outcome in enumerate(results.outcomes_at(position))
        ]

    def collect(position: int, case: Case, outcomes: list[Outcome]) -> None:
        entry, names = by_position[position]
        judged = Judged(position, case, results.scorer.verdict(outcomes, case.digest))
        for name in names:
            answer, label = side_answer(plan, judged, name), entry.rows[name].expected
            if answer and answer.reading.value is not None and label is not None:
                steps[entry.id, name].append(answer.measure.steps_off(answer.reading.value, label))

    jobs = [
        Job(Engine(results.scorer, executor.pool, repeat), None, without_flipped, collect)
        for repeat in range(1, repeats + 1)
    ]
    if flips:
        executor.drive(jobs, results.cases, positions=[sorted(by_position)])
    for job in jobs:
        meter = job.account.meter
        diff.judge_calls, diff.questions_asked, diff.usage = (
            diff.judge_calls + meter.calls,
            diff.questions_asked + meter.questions,
            diff.usage + meter.usage(),
        )
        if not {model for _, model in job.account.models} <= set(results.run.models):
            steps.clear()
    return steps
