"""Telling a judge's outage from one case's fault, and waiting out a short one."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from verdict.core.errors import Unavailable
from verdict.judges.base import Reply
from verdict.rubrics.answers import Failure

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 4.0
MAX_BAD_CASES = 8

Call = Callable[[], Awaitable[Reply]]


class OutageWatch:
    """A call's failure is its own only if it fails again after the judge has answered another."""

    def __init__(self, judge_name: str, patience: float, notify: Callable[[str], None]) -> None:
        self._name, self._patience, self._notify = judge_name, patience, notify
        self.proven: Call | None = None
        """A call that the judge is known to answer."""
        self._replies = 0
        self._failing: set[str] = set()
        """The inputs whose calls have failed since the last reply."""
        self._since = 0.0
        self._turn = asyncio.Lock()
        self._stop: Unavailable | None = None

    def replied(self) -> None:
        self._replies += 1
        self._failing.clear()

    def failed(self, material_digest: str) -> None:
        if not self._failing:
            self._since = time.monotonic()
        self._failing.add(material_digest)

    @property
    def could_be_the_cases(self) -> bool:
        """Whether a judge that has answered nothing yet should be tried on further cases."""
        return not self.proven and len(self._failing) <= MAX_BAD_CASES

    async def persist(self, call: Call, failed: Reply) -> Reply:
        """The reply to a call that has used up its retries. Raises Unavailable if the judge stays down."""
        replies = self._replies
        # Lets the calls that failed at about the same time be counted.
        await asyncio.sleep(FIRST_PAUSE)
        if not self.proven and len(self._failing) == 1:
            return failed
        # One call tries for all, so that a judge that is down is not pressed.
        async with self._turn:
            if self._replies == replies and (reply := await self._wait(call, failed)):
                return reply
        return await call()

    async def _wait(self, call: Call, failed: Reply) -> Reply | None:
        """None once the judge has answered some other call."""
        if self._stop:
            raise self._stop
        replies, pause = self._replies, FIRST_PAUSE
        if await self._is_up():
            return None
        self._notify(f"{self._name} is not answering. Waiting for up to {self._patience:g} s.")
        while self._replies == replies and time.monotonic() - self._since < self._patience:
            await asyncio.sleep(pause := min(2 * pause, LONGEST_PAUSE))
            if not (failed := await call()).may_pass:
                self.replied()
                return failed
        if self._replies > replies or await self._is_up():
            return None
        # With many calls failing, the provider's words may quote any of their cases.
        why = next(each.error for each in failed.outcomes if isinstance(each, Failure)).partition(":")[0]
        self._stop = Unavailable(
            f"{self._name} has not answered for {time.monotonic() - self._since:.0f} s ({why})",
            hint="Run again when it is back, or wait longer with VERDICT_OUTAGE.",
        )
        raise self._stop

    async def _is_up(self) -> bool:
        if is_up := self.proven is not None and not (await self.proven()).may_pass:
            self.replied()
        return is_up
