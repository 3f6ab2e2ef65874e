"""`diff --stop-early`: judging in a seeded random order until the reading is certain."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from verdict.cases.case import Case
from verdict.comparison.runs import Judged
from verdict.comparison.sequential import StoppingRule, batch_ends, changed_criteria
from verdict.core.errors import InputError
from verdict.rubrics.answers import Outcome
from verdict.rubrics.measures import fold
from verdict.rubrics.schema import OVERALL
from verdict.runs.case_set import CaseSet
from verdict.runs.executor import Executor
from verdict.runs.results import Results
from verdict.runs.runnable import Runnable
from verdict.runs.runner import Job

SEEN_OF_EACH = 30


def judge_until_sure(executor: Executor, runnables: Sequence[Runnable], cases: CaseSet) -> list[Results]:
    base, head = runnables
    changed = changed_criteria(base.plan, head.plan, cases.labelled)
    if not changed:
        raise InputError(
            "--stop-early has nothing to test: no labelled criterion was changed",
            hint="Label the cases, or leave it out.",
        )
    rule, order = StoppingRule(base.plan, head.plan, changed), list(range(cases.stored.size))
    # Seeded by the cases, so that a second run takes the same ones and reuses their answers.
    random.Random(cases.stored.inputs_digest).shuffle(order)
    judged: tuple[dict[int, Judged], ...] = {}, {}
    asked = 0

    def collect(side: int, position: int, case: Case, outcomes: list[Outcome]) -> None:
        light = Case(case.id, case.digest, case.expected, case.passed, case.split)
        judged[side][position] = Judged(
            position, light, runnables[side].scorer.verdict(outcomes, case.digest)
        )

    def take(positions: Sequence[int], *, is_drawn: bool) -> None:
        for position in positions:
            rule.add(judged[0].pop(position), judged[1].pop(position), is_drawn=is_drawn)

    def pace(jobs: list[Job]) -> Iterator[Sequence[int]]:
        nonlocal asked
        sheets, has_looked_closer = [job.sheet for job in jobs], False
        for side, job in enumerate(jobs):
            job.collect = partial(collect, side)
        for end in batch_ends(len(order)):
            yield order[asked:end]
            take(order[asked:end], is_drawn=True)
            asked = end
            if (
                rule.reading == "better"
                and not has_looked_closer
                and (rare := _of_rare_groups(executor, cases, changed, order, asked))
            ):
                # They stay out of the runs, whose test needs a random sample.
                for job in jobs:
                    job.sheet = None
                yield rare
                take(rare, is_drawn=False)
                for job, sheet in zip(jobs, sheets, strict=True):
                    job.sheet = sheet
            has_looked_closer |= rule.reading == "better"
            if rule.reading == "worse" or (rule.reading == "better" and rule.holds_everywhere):
                return

    runs = executor.run(runnables, cases, pace=pace)
    for results in runs if asked < len(order) else ():
        # The same moment marks the two as partners.
        results.run.watched, results.run.created_at = changed, runs[0].run.created_at
        results.run.filtered = True
    return runs


def _of_rare_groups(
    executor: Executor, cases: CaseSet, changed: Sequence[str], order: list[int], asked: int
) -> list[int]:
    """The unasked cases that bring each label and split to a count at which its collapse would show."""
    groups = [
        [
            ("split", case.split),
            (OVERALL, case.passed),
            *((name, fold(case.expected.get(name, ""))) for name in changed),
        ]
        for _, case, _ in executor.store.cases.with_inputs(cases.stored.number)
    ]
    seen = Counter(group for position in order[:asked] for group in groups[position])
    picked = []
    for position in order[asked:]:
        if any(seen[group] < SEEN_OF_EACH for group in groups[position]):
            picked.append(position)
            seen.update(groups[position])
    return picked
