"""Running a user's program within limits, and leaving nothing of it behind. POSIX only."""

import os
import selectors
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from verdict.core.files import MB
from verdict.core.text import one_line

MAX_OUTPUT = 10 * MB
_STDERR_KEPT = 2000
_KEEPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py")))
_OUR_SECRETS = ("VERDICT_HUB_KEY", "VERDICT_ADMIN_KEY", "VERDICT_ACTION_", "VERSALIST_API_KEY")


class Finished(NamedTuple):
    exit_code: int
    output: str
    stderr: str
    """Its end."""
    seconds: float
    cut_short: str | None
    """Why it was stopped, if it was."""

    @property
    def failure(self) -> str | None:
        if not (self.cut_short or self.exit_code):
            return None
        how = (
            f"was killed by signal {-self.exit_code}"
            if self.exit_code < 0
            else f"exited with {self.exit_code}"
        )
        last_words = one_line(self.stderr.strip().rpartition("\n")[2])
        return f"the command {self.cut_short or how}" + (f": {last_words}" if last_words else "")


def run_process(
    command: str,
    stdin: str,
    timeout: float,
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    stop: threading.Event | None = None,
) -> Finished:
    """Run a shell command under a keeper, which leaves nothing of it behind."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_OUR_SECRETS)}
    lifeline, its_end = socket.socketpair()
    with TemporaryFile() as given, lifeline, its_end:
        # A file, so that a program that never reads cannot block the writer.
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        with subprocess.Popen(
            # The keeper's own limit is for a Verdict that is suspended.
            [*_KEEPER, str(its_end.fileno()), str(timeout + 1), command],
            pass_fds=[its_end.fileno()],
            cwd=folder,
            env=inherited | dict(environment or {}),
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            its_end.close()
            try:
                output, errors, cut_short = _collect(process, timeout, stop)
            finally:
                lifeline.shutdown(socket.SHUT_WR)
                reported = lifeline.recv(16)
    texts = output[:MAX_OUTPUT].decode(errors="replace"), errors[-_STDERR_KEPT:].decode(errors="replace")
    return Finished(int(reported or process.returncode), *texts, time.perf_counter() - started, cut_short)


def _collect(
    process: "subprocess.Popen[bytes]", timeout: float, stop: threading.Event | None
) -> tuple[bytearray, bytearray, str | None]:
    """Ends when the program does, even if a child of it still holds the pipes open."""
    assert process.stdout and process.stderr
    output, errors, deadline = bytearray(), bytearray(), time.perf_counter() + timeout
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ, output)
        selector.register(process.stderr, selectors.EVENT_READ, errors)
        while True:
            has_ended = process.poll() is not None
            ready = selector.select(0 if has_ended else 0.05 if selector.get_map() else 0.002)
            for key, _ in ready:
                if chunk := os.read(key.fd, 1 << 16):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            if max(len(output), len(errors)) > MAX_OUTPUT:
                return output, errors, f"printed more than {MAX_OUTPUT // MB} MB"
            if has_ended and not ready:
                return output, errors, None
            if time.perf_counter() > deadline or (stop and stop.is_set()):
                return output, errors, None if has_ended else f"did not end within {timeout:g} s"
