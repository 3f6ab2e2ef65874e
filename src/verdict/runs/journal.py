"""Writes that are on their way to the store, committed in batches."""

import asyncio
import time
from collections.abc import Callable

from verdict.core.errors import Unavailable
from verdict.runs.store import Store
from verdict.runs.stored_answers import Kept

MAX_DELAY = 0.25
# Waiting this many times as long as the last commit took keeps commits to a few percent of the time.
PATIENCE = 25


class RunDeleted(Unavailable):
    """Someone deleted a run while it was being made."""

    def __init__(self) -> None:
        super().__init__("The run was deleted, so it has stopped")


class Journal:
    """With a slow judge each answer is committed almost at once; with an instant one, hundreds at a time."""

    def __init__(self, store: Store, stop: Callable[[Exception], None]) -> None:
        """`stop` is told when going on would buy answers that nobody wants, or that cannot be kept."""
        self._store, self._stop = store, stop
        self.sheets: list[int] = []
        """Those of the runs that are being made."""
        self._answers: dict[tuple[int, str], Kept] = {}
        self._results: list[tuple[int, int, bytes]] = []
        self._delay = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def add_answer(self, question: int, material: str, kept: Kept) -> None:
        self._answers[question, material] = kept
        if self._timer is None:
            self._schedule()

    def add_result(self, sheet: int, position: int, outcomes: bytes) -> None:
        self._results.append((sheet, position, outcomes))
        if self._timer is None:
            self._schedule()

    def answers(self, question: int, material: str) -> list[Kept]:
        """Newest first, whether committed yet or not."""
        if waiting := self._answers.get((question, material)):
            return [waiting]
        self._store.database.hold_snapshot()
        return self._store.answers.newest_first(question, material)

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
            self._stop(RunDeleted())
        self._delay = min(MAX_DELAY, PATIENCE * (time.perf_counter() - started))

    async def watch(self) -> None:
        """A run that is waiting commits nothing, and would not otherwise learn that it was deleted."""
        while True:
            await asyncio.sleep(MAX_DELAY)
            self._store.database.drop_snapshot()
            if not all(map(self._store.runs.has_sheet, self.sheets)):
                self._stop(RunDeleted())

    def _schedule(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._delay, self._commit_on_time)

    def _commit_on_time(self) -> None:
        try:
            self.commit()
        except Exception as error:  # A timer has no caller to raise to.
            self._stop(error)
