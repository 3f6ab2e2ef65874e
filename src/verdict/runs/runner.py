"""Many cases through one or more engines, with every answer stored as it arrives."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from verdict.cases.case import Case
from verdict.comparison.privacy import redacted_error
from verdict.core.errors import Unavailable
from verdict.core.files import MB
from verdict.engine.judging import Source, to_the_end
from verdict.engine.requests import JudgeRequest
from verdict.judges.access import Access
from verdict.judges.base import Judge
from verdict.judges.limiter import CEILING
from verdict.rubrics.answers import Outcome
from verdict.runs.journal import Journal
from verdict.runs.reuse import Account, AnswerSource, BudgetSpent, NotYet, Spending
from verdict.runs.store import Store
from verdict.runs.stored_answers import encode_answer

MAX_BYTES_IN_FLIGHT = 24 * MB
GRACE_SECONDS = 10

Numbered = tuple[int, Case, int]
"""A case's position, the case, and its size in bytes."""
Batch = Callable[[], Iterable[Numbered]]
"""Reads some cases, as often as it is called."""


class Observer:
    """Hears what a command is doing. This one keeps it to itself."""

    def note(self, message: str) -> None:
        """Something that the user should know, though nothing failed."""

    def begin(self, cases: int) -> None:
        """Judging starts."""

    def extend(self, cases: int) -> None:
        """That many must be done again."""

    def advance(self) -> None:
        """One more case is done on every side."""

    def end(self) -> None:
        """Judging is over."""


class CaseEngine(Protocol):
    judges: list[Judge]
    requests: list[JudgeRequest]

    async def judge(
        self, case: Case, source: Source, known: Sequence[Outcome] | None = None
    ) -> list[Outcome]: ...


@dataclass
class Job:
    engine: CaseEngine
    sheet: int | None
    """Where its results go; nowhere in a dry run."""
    known: Callable[[int], list[Outcome]] | None = None
    """By position, outcomes recorded earlier, of which only the gaps are asked."""
    collect: Callable[[int, Case, list[Outcome]], object] | None = None
    account: Account = field(default_factory=Account)


class Runner:
    def __init__(self, store: Store, access: Access, spending: Spending, observer: Observer) -> None:
        self._access, self._observer = access, observer
        self._journal = Journal(store, self._stop)
        self._source = AnswerSource(
            store, self._journal, spending, observer.note, access.seconds("VERDICT_OUTAGE", 60)
        )
        self._put_off: dict[int, list[Job]] = {}
        self._bytes_in_flight = 0
        self._room = asyncio.Event()
        self._stopped: Exception | None = None

    async def run(
        self,
        jobs: Sequence[Job],
        batches: Iterable[Batch],
        size: int,
        *,
        trust_stored: bool = False,
    ) -> None:
        """A batch is taken only when the one before it is done.

        With `trust_stored`, no call is made just to learn today's model.
        """
        self._journal.sheets = [job.sheet for job in jobs if job.sheet]
        watching = asyncio.create_task(self._journal.watch())
        try:
            for job in jobs:
                for judge in job.engine.judges:
                    await self._source.admit(judge, lazily=trust_stored)
            self._observer.begin(size)
            for cases in batches:
                self._source.start_batch(is_alone=size == 1)
                await self._pass(((*each, jobs) for each in cases()), size)
                while put_off := self._put_off:
                    self._put_off = {}
                    self._source.next_pass(trust_stored=trust_stored)
                    await self._pass(
                        ((*each, left) for each in cases() if (left := put_off.get(each[0], []))), size
                    )
                # The next batch may build on this one's results.
                self._journal.commit()
                if self._stopped:
                    break
        finally:
            watching.cancel()
            self._observer.end()
            self._journal.commit()
            self._source.explain()
        if self._stopped:
            raise self._stopped

    def _stop(self, error: Exception) -> None:
        self._stopped = self._stopped or error
        if not isinstance(error, BudgetSpent):
            self._access.halt()

    async def _pass(self, work: Iterator[tuple[int, Case, int, Sequence[Job]]], size: int) -> None:
        count = min(size, self._access.concurrency or CEILING)
        workers = [asyncio.create_task(self._work(work)) for _ in range(count)]
        try:
            await asyncio.wait(workers, return_when=asyncio.FIRST_EXCEPTION)
            # Calls already in flight are paid for, so they get time to land.
            await asyncio.wait(
                workers, timeout=None if isinstance(self._stopped, BudgetSpent) else GRACE_SECONDS
            )
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
        if isinstance(self._stopped, Unavailable):
            self._stopped.hint = " ".join(
                filter(None, [self._stopped.hint, "The answers so far are kept for the next run."])
            )
        if self._stopped:
            raise self._stopped

    async def _work(self, work: Iterator[tuple[int, Case, int, Sequence[Job]]]) -> None:
        done = 0
        try:
            while self._stopped is None:
                if self._bytes_in_flight > MAX_BYTES_IN_FLIGHT:
                    self._room.clear()
                    await self._room.wait()
                    continue
                if (entry := next(work, None)) is None:
                    return
                await self._judge(*entry)
                done += 1
                if done % 8 == 0:
                    # Stored answers never wait, and commits and Ctrl-C need their turn.
                    await asyncio.sleep(0)
        except Exception as error:
            self._stop(error)
            raise

    async def _judge(self, position: int, case: Case, size: int, jobs: Sequence[Job]) -> None:
        self._bytes_in_flight += size
        try:
            if jobs and jobs[0].engine.judges and jobs[0].engine.judges[0].is_agent:
                # Side by side, so that both meet the same load, and whatever drifts with time.
                await to_the_end(self._judge_side(position, case, job) for job in jobs)
            else:
                # The head first: its new questions name today's model, which the base's stored answers wait for.
                for job in reversed(jobs):
                    await self._judge_side(position, case, job)
            if position not in self._put_off:
                self._observer.advance()
        finally:
            self._bytes_in_flight -= size
            self._room.set()

    async def _judge_side(self, position: int, case: Case, job: Job) -> None:
        source: Source = partial(self._source.outcomes, job.account)
        try:
            outcomes = await job.engine.judge(case, source, job.known and job.known(position))
        except NotYet:
            self._put_off.setdefault(position, []).append(job)
        except Unavailable as error:
            if case.private and "HTTP" in error.message:
                raise Unavailable(redacted_error(error.message), hint=error.hint) from None
            raise
        else:
            if job.sheet:
                self._journal.add_result(job.sheet, position, encode_answer(outcomes))
            if job.collect:
                job.collect(position, case, outcomes)
