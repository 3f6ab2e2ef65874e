"""`diff --stop-early`: judging in a seeded random order until the reading is certain."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

from verdict.cases.case import Case
from verdict.comparison.runs import Judged
from verdict.comparison.sequential import StoppingRule, batch_ends, changed_criteria
from verdict.core.errors import InputError
from verdict.project.results import Results
from verdict.project.session import CaseSet, Session, Target
from verdict.rubrics.answers import Outcome
from verdict.runs.runner import Job


def judge_until_sure(session: Session, targets: Sequence[Target], cases: CaseSet) -> list[Results]:
    base, head = targets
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

    def collect(side: int, position: int, case: Case, outcomes: list[Outcome]) -> None:
        light = Case(case.id, case.digest, case.expected, case.passed)
        judged[side][position] = Judged(position, light, targets[side].scorer.verdict(outcomes, case.digest))

    def pace(jobs: list[Job]) -> Iterator[Sequence[int]]:
        for side, job in enumerate(jobs):
            job.collect = partial(collect, side)
        start = 0
        for end in batch_ends(len(order)):
            yield order[start:end]
            for position in order[start:end]:
                rule.add(judged[0].pop(position), judged[1].pop(position))
            if rule.is_met:
                return
            start = end

    runs = session.judge(targets, cases, pace=pace)
    for results in runs:
        # The same moment marks the two as partners.
        results.run.watched, results.run.created_at = changed, runs[0].run.created_at
        results.run.filtered = True
    return runs
