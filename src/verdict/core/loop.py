"""One event loop per process, on its own thread.

It lets the blocking API keep its connections between calls, and work where a loop already runs.
"""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import CancelledError, Future
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from verdict.core.errors import Unavailable

T = TypeVar("T")
P = ParamSpec("P")

SIGNAL_CHECK_SECONDS = 0.1

_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None
_inherited: list[object] = []
_cancelled: ContextVar[Future[None]] = ContextVar("cancelled")


def submit(work: Coroutine[Any, Any, T]) -> Future[T]:
    return asyncio.run_coroutine_threadsafe(work, _loop or _start())


def wait(work: Coroutine[Any, Any, T]) -> T:
    """Block until `work` ends. On Ctrl-C, or when its `in_thread` is cancelled, it gets a moment to save what it has."""
    ended, cancelled = threading.Event(), _cancelled.get(None)
    if cancelled and cancelled.done():
        work.close()
        raise CancelledError

    async def watched() -> T:
        try:
            return await work
        finally:
            ended.set()

    future = submit(watched())
    if cancelled:
        cancelled.add_done_callback(lambda _: future.cancel())
    try:
        while not future.done():
            # A signal that lands on another thread wakes no wait on this one.
            with suppress(TimeoutError):
                future.exception(SIGNAL_CHECK_SECONDS)
        return future.result()
    except (KeyboardInterrupt, CancelledError):
        future.cancel()
        ended.wait(timeout=5)
        raise


async def in_thread(call: Callable[[], T]) -> T:
    """Await a blocking call. Cancelling that cancels whatever it `wait`s for, so nothing more is paid."""
    cancelled: Future[None] = Future()
    context = copy_context()
    context.run(_cancelled.set, cancelled)
    running = asyncio.get_running_loop().run_in_executor(None, context.run, call)
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        cancelled.set_result(None)
        await asyncio.gather(running, return_exceptions=True)
        raise


def as_async(call: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """The twin of a blocking function, which runs it `in_thread`."""

    @wraps(call)
    async def twin(*arguments: P.args, **keywords: P.kwargs) -> T:
        return await in_thread(partial(call, *arguments, **keywords))

    twin.__name__ = twin.__qualname__ = f"{call.__name__}_async"
    return twin


async def delegate(work: Coroutine[Any, Any, T]) -> T:
    """Await `work` from any other loop."""
    return await asyncio.wrap_future(submit(work))


@asynccontextmanager
async def deadline(seconds: float | None) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise Unavailable(f"The judges did not answer within {seconds:g} s") from None


def after_fork(reset: Callable[[], object]) -> None:
    """Call `reset` in each forked child. What it returns is kept: closing it would hurt the parent."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: _inherited.append(reset()))


def _start() -> asyncio.AbstractEventLoop:
    global _loop
    if sys.platform == "win32":
        from asyncio import new_event_loop
    else:
        from uvloop import new_event_loop

    with _lock:
        if _loop is None:
            _loop = new_event_loop()
            threading.Thread(target=_loop.run_forever, name="verdict", daemon=True).start()
        return _loop


def _forget() -> object:
    global _lock, _loop
    parents, _loop, _lock = _loop, None, threading.Lock()
    return parents


after_fork(_forget)
