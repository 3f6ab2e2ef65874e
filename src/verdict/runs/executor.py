"""Making runs: a version's judges are asked about its cases, and what they cost is recorded."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec import Struct

from verdict.comparison.runs import Run, Usage
from verdict.core import loop
from verdict.core.errors import Unavailable
from verdict.core.ids import random_id, timestamp
from verdict.engine.meter import price_of
from verdict.judges.pool import JudgePool
from verdict.runs.case_set import CaseSet
from verdict.runs.journal import RunDeleted
from verdict.runs.results import Results
from verdict.runs.reuse import Spending
from verdict.runs.runnable import Runnable
from verdict.runs.runner import Batch, Job, Observer, Runner
from verdict.runs.store import Store

Pace = Callable[[list[Job]], Iterable[Sequence[int]]]
"""Gives the positions to judge, batch by batch."""


class Estimate(Struct):
    """What a command would ask, if the models that answered last still do."""

    judge_calls: int = 0
    questions_asked: int = 0
    usage: Usage | None = None
    dry_run: bool = True


class Executor(Struct):
    """All of one command's calls go through one, and so share its budget."""

    store: Store
    pool: JudgePool
    spending: Spending
    observer: Observer
    discard: Callable[[list[str]], None]
    """Deletes the rest of a set of runs, one of which was deleted while it ran."""
    timeout: float | None = None

    def can_ask(self, runnable: Runnable) -> bool:
        """Whether every key and address that its judges need is set."""
        try:
            for judge in runnable.models:
                if judge.is_remote:
                    loop.wait(judge.start())
        except Unavailable:
            return False
        return True

    def run(
        self,
        runnables: Sequence[Runnable],
        cases: CaseSet,
        *,
        trust_stored: bool = False,
        recorded: Results | None = None,
        pace: Pace | None = None,
    ) -> list[Results]:
        """One run for each, not yet totalled. With `recorded`, only that run's gaps are asked."""
        store, known = self.store, recorded.outcomes_at if recorded else None
        runs = [store.runs.add(_new_run(each, cases), cases.stored, each.plan_key) for each in runnables]
        jobs = [Job(each.engine, run.sheet, known) for each, run in zip(runnables, runs, strict=True)]
        started = time.perf_counter()
        try:
            self.drive(jobs, cases, trust_stored=trust_stored, positions=pace(jobs) if pace else None)
        except RunDeleted:
            self.discard([each.run.run_id for each in runs])
            raise
        finally:
            for stored, job in zip(runs, jobs, strict=True):
                self._account(
                    stored.run, job, recorded.run if recorded else None, time.perf_counter() - started
                )
                store.runs.save(stored.run)
        for stored in runs:
            # In memory only: the store learns it together with the totals.
            stored.run.complete = True
        return [Results(store, run, each.scorer) for run, each in zip(runs, runnables, strict=True)]

    def estimate(
        self,
        runnables: Sequence[Runnable],
        cases: CaseSet,
        *,
        trust_stored: bool = False,
        recorded: Results | None = None,
    ) -> Estimate:
        assert self.spending.dry_run
        known = recorded.outcomes_at if recorded else None
        jobs = [Job(each.engine, None, known) for each in runnables]
        self.drive(jobs, cases, trust_stored=trust_stored)
        meters = [job.account.meter for job in jobs]
        usage = sum((meter.usage() for meter in meters), Usage())
        return Estimate(sum(meter.calls for meter in meters), sum(meter.questions for meter in meters), usage)

    def drive(
        self,
        jobs: Sequence[Job],
        cases: CaseSet,
        *,
        trust_stored: bool = False,
        positions: Iterable[Sequence[int]] | None = None,
    ) -> None:
        store, access, spending, number = self.store, self.pool.access, self.spending, cases.stored.number
        batches: Iterable[Batch] = (
            [cases.unstored.numbered if cases.unstored else partial(store.cases.with_inputs, number)]
            if positions is None
            else (partial(store.cases.some, number, each) for each in positions)
        )
        requests = (request for job in jobs for request in job.engine.requests if request.judge.is_remote)
        paid = (
            {key for request in requests for key in request.answer_keys} if spending.shares_answers else set()
        )

        async def work() -> None:
            try:
                runner = Runner(store, access, spending, self.observer)
                async with (
                    loop.deadline(self.timeout),
                    store.claims.turn(cases.stored.digest, paid, self.observer.note),
                ):
                    await runner.run(jobs, batches, cases.stored.size, trust_stored=trust_stored)
            finally:
                self.spending = spending.after(
                    sum(job.account.meter.calls + job.account.commands for job in jobs)
                )
                await access.close()

        loop.wait(work())

    def _account(self, run: Run, job: Job, recorded: Run | None, seconds: float) -> None:
        meter, models = job.account.meter, job.account.models
        run.judge_calls, run.questions_asked, run.seconds = meter.calls, meter.questions, round(seconds, 3)
        run.usage = meter.usage()
        if run.challenge_id:
            is_priced = all(
                price_of(judge, model) for judge, model in models if judge.is_remote and not judge.is_agent
            )
            run.judge_cost = meter.usage(with_agents=False).cost if is_priced else None
        run.models = sorted({model for _, model in models})
        run.models_verified = all(judge.names_version(model) for judge, model in models)
        run.answered_at = {name: timestamp(at) for name, at in job.account.oldest.items()}
        if recorded:
            run.answered_at |= recorded.answer_times
            if recorded.models and not set(run.models) <= set(recorded.models):
                self.observer.note(
                    f"The recorded answers are {', '.join(recorded.models)}'s, and the new ones {', '.join(run.models)}'s."
                )
            run.rescored_from = recorded.run_id
            run.models = sorted({*run.models, *recorded.models})
            run.models_verified &= recorded.models_verified


def _new_run(runnable: Runnable, cases: CaseSet) -> Run:
    run = Run(
        run_id=random_id("run"),
        version_id=runnable.version_id,
        name=runnable.name,
        created_at=timestamp(),
        mock=runnable.mock,
        model_override=runnable.model_override,
        challenge_id=runnable.challenge_id,
        endpoints={judge.name: judge.identity or "" for judge in runnable.models},
    )
    cases.describe(run)
    return run
