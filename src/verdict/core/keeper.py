"""Runs one shell command, and ends every process that it started: when it ends, when its time is up, or when Verdict is gone.

It is a program of its own, since a Verdict that was killed can end nothing. It imports little, to start fast.
"""

import os
import select
import signal
import sys
import time
from contextlib import suppress

_SET_CHILD_SUBREAPER = 36
"""From Linux's prctl.h."""


def keep(lifeline: int, timeout: float, command: str) -> int:
    """`lifeline` is a socket that Verdict holds open. Returns the command's exit code, or minus its signal."""
    os.set_inheritable(lifeline, False)
    _adopt_orphans()
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    for each in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(each, lambda *_: None)
    shell = os.posix_spawn(
        "/bin/sh",
        ["/bin/sh", "-c", command],
        os.environ,
        setpgroup=0,
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
    )
    deadline, code = time.monotonic() + timeout, None
    while code is None:
        ready = select.select([lifeline, woken], [], [], max(0, deadline - time.monotonic()))[0]
        if ready != [woken] or set(os.read(woken, 256)) != {signal.SIGCHLD}:
            break
        while code is None and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            code = os.waitstatus_to_exitcode(ended[1]) if ended[0] == shell else None
    _kill(-shell)
    # Each one that dies hands its own children to this process.
    while children := [child for child in _children() if _kill(child)]:
        for child in children:
            os.waitpid(child, 0)
    return -signal.SIGKILL if code is None else code


def _adopt_orphans() -> None:
    """Only Linux can. Elsewhere a process that leaves its group is lost from sight."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _children() -> list[int]:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return []
    numbers = (
        (int(each.name) for each in os.scandir("/proc") if each.name.isdecimal())
        if sys.platform == "linux"
        else ()
    )
    return [number for number in numbers if _parent_of(number) == os.getpid()]


def _parent_of(number: int) -> int | None:
    try:
        with open(f"/proc/{number}/stat", "rb") as status:  # noqa: PTH123 (pathlib is slow to import)
            return int(status.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return None


def _kill(target: int) -> bool:
    try:
        os.kill(target, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return False
    return True


if __name__ == "__main__":
    _lifeline = int(sys.argv[1])
    _code = keep(_lifeline, float(sys.argv[2]), sys.argv[3])
    # An exit code could not tell a signal from a number.
    with suppress(OSError):
        os.write(_lifeline, b"%d" % _code)
