"""The store's SQLite file: opening it, migrating it, and writing to it in turns."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from verdict.core.errors import InputError, Unavailable
from verdict.runs.migrations import MIGRATIONS

BUSY_SECONDS = 60


def private_folder(folder: Path) -> Path:
    """The data folder: readable by its user alone, and ignored by git."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text("*\n")
    return folder


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = private_folder(folder) / "store.sqlite3"
        if not self.path.exists():
            self.path.touch(0o600)
        self._connection = sqlite3.connect(
            self.path, BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.execute = self._connection.execute
        self.executemany = self._connection.executemany
        try:
            self._prepare()
        except sqlite3.DatabaseError as error:
            self.close()
            raise unusable(self.path, error) from None

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. It takes the write lock at once, so two commands queue rather than deadlock."""
        self._connection.commit()
        self.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def hold_snapshot(self) -> None:
        """Let many reads share one lock, until the next write."""
        if not self._connection.in_transaction:
            self.execute("BEGIN")

    def drop_snapshot(self) -> None:
        self._connection.commit()

    def compact(self) -> None:
        """Give free pages back to the disk. Writing the file anew also leaves no trace of what was deleted."""
        self._connection.commit()
        self.execute("VACUUM")
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _prepare(self) -> None:
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA cache_size = -32000")
        self.execute("PRAGMA wal_autocheckpoint = 8000")
        if self._format() == len(MIGRATIONS):
            return
        self._use_wal()
        with self.writing():
            for step in MIGRATIONS[self._format() :]:
                if callable(step):
                    step(self._connection)
                else:
                    for statement in step.split(";"):
                        self.execute(statement)
            self.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _format(self) -> int:
        found: int = self.execute("PRAGMA user_version").fetchone()[0]
        if found > len(MIGRATIONS):
            raise InputError(f"{self.path} was written by a newer Verdict", hint="Upgrade to open it.")
        return found

    def _use_wal(self) -> None:
        # The busy timeout does not cover this switch, which two first commands may attempt at once.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def unusable(path: Path, error: sqlite3.Error) -> Unavailable:
    is_damaged = not isinstance(error, sqlite3.OperationalError)
    hint = (
        "Move it aside to start a new store."
        if is_damaged
        else "Check the free space and permissions, then run again."
    )
    return Unavailable(f"The store {path} cannot be used: {error}", hint=hint)
