"""How many calls to have in flight: found by trying, unless the user fixed it."""

import asyncio
from collections import deque

START = 16
CEILING = 256
CALM_ROUNDS = 12


class Limiter:
    """Doubles each round while calls succeed, and gives up one place for each refusal.

    A refused call keeps its place while it waits. So against a cap on concurrency the limit falls to
    exactly that cap, and against a cap on rate every place soon waits, as Retry-After asks.
    """

    def __init__(self, fixed: int | None = None) -> None:
        self.limit = float(fixed or START)
        self._is_fixed = fixed is not None
        self._active = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._cautious_for = 0.0

    async def acquire(self) -> None:
        if self._active + 1 <= self.limit and not self._waiting:
            self._active += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release()
            raise

    def release(self) -> None:
        self._active -= 1
        while self._waiting and self._active + 1 <= self.limit:
            turn = self._waiting.popleft()
            if not turn.done():
                self._active += 1
                turn.set_result(None)

    def succeeded(self) -> None:
        if not self._is_fixed and self.limit < CEILING:
            self._cautious_for -= 1
            self.limit += 0.5 / self.limit if self._cautious_for > 0 else 1

    def throttled(self) -> None:
        if not self._is_fixed:
            self.limit = max(1.0, min(self.limit, self._active) - 1)
            self._cautious_for = CALM_ROUNDS * self.limit

    @property
    def is_crowded(self) -> bool:
        return self._active > self.limit
