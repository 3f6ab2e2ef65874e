"""Posting to a provider, with retries and adaptive concurrency."""

import asyncio
import random
import time
from collections.abc import Mapping
from contextlib import suppress

from yarl import URL

from verdict.core.errors import Unavailable
from verdict.core.http import Connections, NoReply
from verdict.judges.base import CallFailed, attempt_started
from verdict.judges.failures import HttpFailure, Remedy, diagnose, failure_within
from verdict.judges.limiter import Limiter

MAX_WAIT = 120.0
ATTEMPTS = {Remedy.RETRY: 4, Remedy.SLOW_DOWN: 6, Remedy.RETRY_ONCE: 2, Remedy.SKIP_CASE: 1}
FIRST_DELAY = 0.25
# After this many cases fail in a row, retrying would only multiply the wait and the load.
HOPELESS_STREAK = 32
# Refused calls take turns in a shrinking number of places, so counting their attempts could take minutes.
HOPELESS_SECONDS = 8.0


class Transport:
    def __init__(self, url: URL, concurrency: int | None, timeout: float) -> None:
        self._url = url
        self._limiter = Limiter(concurrency)
        self._connections = Connections(timeout)
        self._successes = 0
        self._failure_streak = 0
        self._refused_since: float | None = None
        self._in_flight = 0
        self._halted = asyncio.Event()

    async def post(self, body: bytes, headers: Mapping[str, str]) -> bytes:
        """Raises CallFailed for this call's failure, and Unavailable when no call can succeed."""
        limiter, attempts = self._limiter, 0
        while True:
            await limiter.acquire()
            try:
                while True:
                    successes = self._successes
                    result = await self._attempt(body, headers)
                    if isinstance(result, bytes):
                        self._successes += 1
                        self._failure_streak, self._refused_since = 0, None
                        limiter.succeeded()
                        return result
                    attempts += 1
                    await self._back_off(result, attempts)
                    if result.remedy is Remedy.SLOW_DOWN and self._successes > successes:
                        # Others are getting through, so this call is only waiting for its turn.
                        attempts -= 1
                    if limiter.is_crowded:
                        break
            finally:
                limiter.release()

    def halt(self) -> None:
        """Let the calls in flight end, and start no other."""
        self._halted.set()

    async def close(self) -> None:
        await self._connections.close()

    async def _attempt(self, body: bytes, headers: Mapping[str, str]) -> bytes | HttpFailure:
        if self._halted.is_set():
            raise Unavailable("The run has stopped")
        attempt_started.set(time.time())
        self._in_flight += 1
        try:
            status, reply_headers, content = await self._connections.request("POST", self._url, headers, body)
        except NoReply as error:
            hint = "Check the address and the network, then run again." if error.never_connected else None
            return HttpFailure(Remedy.RETRY_ONCE if error.timed_out else Remedy.RETRY, str(error), hint=hint)
        finally:
            self._in_flight -= 1
        is_success = 200 <= status < 300
        if is_success and b'"error"' not in content:
            return content
        as_sent = content
        # Some providers quote the key that they refused.
        for name in ("Authorization", "x-goog-api-key"):
            if len(key := headers.get(name, "").removeprefix("Bearer ")) >= 6:
                content = content.replace(key.encode(), b"[key]")
        if is_success:
            return failure_within(reply_headers, content) or as_sent
        return diagnose(status, reply_headers, content)

    async def _back_off(self, failure: HttpFailure, attempts: int) -> None:
        if failure.remedy is Remedy.STOP:
            raise self._unavailable(failure.reason, failure.hint)
        if (failure.retry_after or 0) > MAX_WAIT:
            hint = f"It asks for a wait of {failure.retry_after:,.0f} s. Run again then."
            raise self._unavailable(failure.reason, hint)
        if attempts >= ATTEMPTS[failure.remedy] or self._is_hopeless(failure):
            # An address that has never answered is wrong, rather than down.
            if failure.hint and not self._successes:
                raise self._unavailable(failure.reason, failure.hint)
            self._failure_streak += failure.remedy is not Remedy.SKIP_CASE
            raise CallFailed(failure.reason, may_pass=failure.remedy is not Remedy.SKIP_CASE)
        if failure.remedy is Remedy.SLOW_DOWN:
            self._limiter.throttled()
        delay = FIRST_DELAY * 2 ** (attempts - 1) * random.uniform(0.5, 1)
        if failure.retry_after is not None:
            delay = max(failure.retry_after * random.uniform(1, 1.1), delay if attempts > 1 else 0)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._halted.wait(), delay)

    def _is_hopeless(self, failure: HttpFailure) -> bool:
        if failure.remedy is Remedy.SLOW_DOWN:
            self._refused_since = self._refused_since or time.monotonic()
            waited = time.monotonic() - self._refused_since
            if not self._in_flight and waited > HOPELESS_SECONDS + 2 * (failure.retry_after or 0):
                return True
        return self._failure_streak >= HOPELESS_STREAK

    def _unavailable(self, reason: str, hint: str | None) -> Unavailable:
        return Unavailable(f"The judge at {self._url.origin()} cannot be used: {reason}", hint=hint)
