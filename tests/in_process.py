"""Runs a command's real entry point in this process, which saves the half second that starting one takes."""

import gc
import io
import os
import shlex
import signal
import sys
from contextlib import ExitStack, chdir
from importlib.metadata import distribution
from pkgutil import resolve_name
from unittest import mock

ENTRY_POINTS = {each.name: each for each in distribution("verdict-loop").entry_points}

PAUSES = (
    "verdict.judges.transport.FIRST_DELAY",
    "verdict.judges.transport.HOPELESS_SECONDS",
    "verdict.runs.outages.FIRST_PAUSE",
    "verdict.runs.outages.LONGEST_PAUSE",
    "verdict.team.skill_tests.POLL_SECONDS",
)


def hurry(monkeypatch):
    """Pauses last a tenth as long, and an agent starts without the keeper that would end its processes."""
    for name in PAUSES:
        monkeypatch.setattr(name, resolve_name(name) / 10)
    monkeypatch.setattr(
        "verdict.core.processes._KEEPER", ("sh", "-c", 'exec timeout -sKILL "$2" sh -c "$3"', "keeper")
    )


def own_command(words):
    """The words if they start one of our programs, also through a shell that has nothing to expand."""
    if words[:2] == ["bash", "-c"] and len(words) == 3 and not set(words[2]) & set("|&;<>$`*\n#"):
        words = shlex.split(words[2])
    return words if words[0] in ENTRY_POINTS else None


def run_in_process(words, folder, environment, stdin):
    """The exit code, stdout and stderr."""
    streams = {"stdin": stdin.encode(), "stdout": b"", "stderr": b""}
    streams = {name: io.TextIOWrapper(io.BytesIO(data), "utf-8") for name, data in streams.items()}
    with ExitStack() as stack:
        stack.enter_context(chdir(folder))
        stack.enter_context(mock.patch.dict(os.environ, environment, clear=True))
        stack.enter_context(mock.patch.multiple(sys, argv=words, **streams))
        # What a command sets for the rest of its process's life must not outlast it here.
        stack.enter_context(mock.patch.multiple(gc, freeze=_nothing, set_threshold=_nothing))
        stack.enter_context(mock.patch.object(signal, "signal", _nothing))
        try:
            ENTRY_POINTS[words[0]].load()()
        except SystemExit as exit:
            code = exit.code
    return code, *(streams[name].detach().getvalue().decode() for name in ("stdout", "stderr"))


def _nothing(*_):
    pass
