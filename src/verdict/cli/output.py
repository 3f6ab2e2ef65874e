"""Results on stdout; notes and progress on stderr."""

import os
import re
import sys
from collections.abc import Iterable
from typing import Any

import click
import msgspec

from verdict.core.text import printable
from verdict.runs.runner import Observer

_WORKFLOW_COMMAND = re.compile(r"^(\s*:)(?=:)|(#)(?=#\[)", re.MULTILINE)


def show(lines: Iterable[str] | str, *, err: bool = False) -> None:
    """The lines must already be printable."""
    text = lines if isinstance(lines, str) else "\n".join(lines)
    if os.environ.get("GITHUB_ACTIONS"):
        # A runner obeys `::` at the start of a line and `##[` anywhere in it.
        text = _WORKFLOW_COMMAND.sub(r"\1\2 ", click.unstyle(text))
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def show_json(document: Any) -> None:
    encoded = msgspec.json.encode(document).replace(b"##[", rb"#\u0023[")
    click.echo(msgspec.json.format(encoded) if len(encoded) < 1 << 20 else encoded)


def say(message: str) -> None:
    show(printable(message))


def note(message: str) -> None:
    show(printable(message), err=True)


def complain(message: str, hint: str | None, *, is_gate: bool = False) -> None:
    title = click.style("failed:" if is_gate else "error:", fg="red", bold=True)
    lines = [f"{title} {line}" for line in printable(message).splitlines()]
    show(lines + ([f"{click.style('hint:', bold=True)} {printable(hint)}"] if hint else []), err=True)


class TerminalObserver(Observer):
    """Notes on stderr, and a bar there if it is a terminal."""

    def __init__(self) -> None:
        self._bar: Any = None

    def note(self, message: str) -> None:
        note(message)

    def begin(self, cases: int) -> None:
        if sys.stderr.isatty():
            from rich import progress
            from rich.console import Console

            columns = (
                "Judging",
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeRemainingColumn(),
            )
            self._bar = progress.Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._task = self._bar.add_task("", total=cases)
            self._bar.start()

    def extend(self, cases: int) -> None:
        if self._bar:
            self._bar.update(self._task, total=self._bar.tasks[0].total + cases)

    def advance(self) -> None:
        if self._bar:
            self._bar.advance(self._task)

    def end(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
