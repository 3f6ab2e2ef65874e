"""Writes that are on their way to the store, committed in batches."""

import asyncio
import time

from verdict.core.errors import Unavailable
from verdict.runs.store import Store
from verdict.runs.stored_answers import Kept

MAX_DELAY = 0.25
# Waiting this many times as long as the last commit took keeps commits to a few percent of the time.
PATIENCE = 25


class RunDeleted(Unavailable):
    """Someone deleted a run while it was being made."""


class Journal:
    """With a slow judge each answer is committed almost at once; with an instant one, hundreds at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.sheets: list[int] = []
        """Those of the runs that are being made."""
        self._answers: dict[tuple[int, str], Kept] = {}
        self._results: list[tuple[int, int, bytes]] = []
        self._delay = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._failure: Exception | None = None

    def add_answer(self, question: int, evidence: str, kept: Kept) -> None:
        self._answers[question, evidence] = kept
        if self._timer is None:
            self._schedule()

    def add_result(self, sheet: int, position: int, outcomes: bytes) -> None:
        self._results.append((sheet, position, outcomes))
        if self._timer is None:
            self._schedule()

    def answers(self, question: int, evidence: str) -> list[Kept]:
        """Newest first, whether committed yet or not."""
        if waiting := self._answers.get((question, evidence)):
            return [waiting]
        self._store.database.hold_snapshot()
        return self._store.answers.newest_first(question, evidence)

    def commit(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        started = time.perf_counter()
        with self._store.database.writing():
            self._store.answers.insert([(*key, *kept) for key, kept in self._answers.items()])
            if is_wanted := all(map(self._store.runs.has_sheet, self.sheets)):
                self._store.runs.insert_results(self._results)
        self._answers, self._results = {}, []
        if not is_wanted:
            raise RunDeleted("The run was deleted, so it has stopped")
        self._delay = min(MAX_DELAY, PATIENCE * (time.perf_counter() - started))

    def _schedule(self) -> None:
        if self._failure:
            # Going on would buy answers that cannot be kept.
            raise self._failure
        self._timer = asyncio.get_running_loop().call_later(self._delay, self._commit_on_time)

    def _commit_on_time(self) -> None:
        try:
            self.commit()
        except Exception as error:  # A timer has no caller to raise to.
            self._failure = error
