"""A report or an export replaces only an earlier one: never a case file, a rubric, a challenge or a skill's file."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from verdict.core.errors import InputError
from verdict.core.files import replacing
from verdict.project.settings import LOCK_FILE, SETTINGS_FILE
from verdict.runs.store import Store

# What stands near the top of each kind of report.
JUNIT_MARK = b'<testsuites name="verdict"'
PAGE_MARK = b"content=\"default-src 'none'; style-src 'unsafe-inline'\""

_JUDGED = "judged"


def require_room_for_report(path: Path, mark: bytes) -> None:
    if _has_content(path):
        with path.open("rb") as file:
            start = file.read(4096).lstrip()
        if not (start.startswith(b"<") and mark in start):
            raise _occupied(path, "is not an earlier report of this kind")


@contextmanager
def exporting(store: Store, path: Path) -> Iterator[TextIO]:
    """An export is a case file too, so it is replaced only while nobody has edited it or judged its cases."""
    memo = _memo(path)
    if _has_content(path):
        if (known := store.answers.recall(memo)) == _JUDGED:
            raise _occupied(path, "is the case file of a run")
        if known != _digest(path):
            raise _occupied(path, "is not an untouched export")
    with replacing(path) as file:
        yield file
    if path.is_file():
        store.answers.remember(memo, _digest(path))


def mark_judged(store: Store, case_file: Path) -> None:
    if store.answers.recall(memo := _memo(case_file)) not in (None, _JUDGED):
        store.answers.remember(memo, _JUDGED)


def _memo(path: Path) -> str:
    return f"export to {path.resolve()}"


def _has_content(path: Path) -> bool:
    if path.name in (LOCK_FILE, SETTINGS_FILE):
        raise _occupied(path, "is the project's own")
    return path.is_file() and path.stat().st_size > 0


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _occupied(path: Path, why: str) -> InputError:
    return InputError(
        f"{path} {why}, and would be overwritten", hint="Choose another name, or remove it first."
    )
