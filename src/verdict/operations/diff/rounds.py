"""Running two skills round by round, for as long as the decision asks for more rollouts."""

from collections.abc import Iterator, Sequence
from functools import partial

from verdict.cases.case import Case
from verdict.comparison.noise import Analysis
from verdict.comparison.rollouts import Pair, scored_repeats
from verdict.rubrics.answers import Outcome
from verdict.runs.case_set import CaseSet
from verdict.runs.executor import Executor
from verdict.runs.results import Results
from verdict.runs.runnable import Runnable
from verdict.runs.runner import Job


def roll_out_until_sure(
    executor: Executor, runnables: Sequence[Runnable], cases: CaseSet, least: int
) -> list[Results]:
    """`least` is the challenge's `repeats`."""
    pairs = [Pair(str(position), [], []) for position in range(cases.stored.size)]
    wanted: dict[str, tuple[int, int]] = {}
    width = 1 + len(runnables[0].plan.slots)

    def collect(side: int, position: int, case: Case, outcomes: list[Outcome]) -> None:
        pair, runnable = pairs[position], runnables[side]
        pair.inputs = case.digest
        pair.sides[side][:] = scored_repeats(runnable.scorer.verdict(outcomes), runnable.plan)

    def known(side: int, sheet: int, position: int) -> list[Outcome]:
        """With a gap for each rollout that is still to be run."""
        done = executor.store.runs.outcomes_at(sheet, position) if pairs[position].sides[side] else []
        return done + [None] * (wanted[str(position)][side] * width - len(done))

    def pace(jobs: list[Job]) -> Iterator[Sequence[int]]:
        nonlocal wanted
        for side, job in enumerate(jobs):
            assert job.sheet
            job.collect, job.known = partial(collect, side), partial(known, side, job.sheet)
        while wanted := Analysis(pairs, least).wanted:
            if any(pair.baseline for pair in pairs):
                executor.observer.extend(len(wanted))
            yield list(map(int, wanted))

    return executor.run(runnables, cases, pace=pace)
