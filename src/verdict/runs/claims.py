"""What the commands that are running now are at work on, so that none pays for another's answers or deletes its cases."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec

from verdict.runs.database import Database

POLL_SECONDS = 0.05

_SHARE_A_CASE = """
    SELECT 1 FROM cases WHERE dataset = (SELECT number FROM datasets WHERE digest = ?)
    AND digest IN (SELECT digest FROM cases WHERE dataset = (SELECT number FROM datasets WHERE digest = ?))
"""


class Claims:
    """A claim stands while its holder has a lock on a file of its own, which the system frees however it ends."""

    def __init__(self, database: Database) -> None:
        self._db = database
        self._holder = os.urandom(8).hex()
        self._presence: sqlite3.Connection | None = None

    def add(self, dataset_digest: str, questions: Collection[str] = ()) -> int | None:
        if self._presence is None:
            self._presence = _locked(self._file(self._holder))
        with self._db.writing():
            holders = self._db.execute("SELECT DISTINCT holder FROM claims").fetchall()
            ended = [each for each in holders if not self._is_running(*each)]
            self._db.executemany("DELETE FROM claims WHERE holder = ?", ended)
            row = self._holder, dataset_digest, msgspec.json.encode(list(questions))
            return self._db.execute("INSERT INTO claims VALUES (NULL, ?, ?, ?)", row).lastrowid

    @asynccontextmanager
    async def turn(
        self, dataset_digest: str, questions: set[str], notify: Callable[[str], None]
    ) -> AsyncIterator[None]:
        """Waits for each earlier command that puts one of these questions to one of these cases."""
        number = self.add(dataset_digest, questions)
        for other, holder, dataset, theirs in self._db.execute(
            "SELECT * FROM claims WHERE number < ?", (number,)
        ).fetchall():
            if (
                not questions.isdisjoint(msgspec.json.decode(theirs))
                and self._stands(other, holder)
                and self._db.execute(_SHARE_A_CASE, (dataset, dataset_digest)).fetchone()
            ):
                notify("Another command is asking the same questions. Waiting for its answers.")
                while self._stands(other, holder):
                    await asyncio.sleep(POLL_SECONDS)
        yield
        with self._db.writing():
            self._db.execute("DELETE FROM claims WHERE number = ?", (number,))

    def others_cases(self) -> set[str]:
        """The digests of the case files that other commands are using."""
        claims = self._db.execute("SELECT holder, dataset FROM claims WHERE holder != ?", (self._holder,))
        return {dataset for holder, dataset in claims.fetchall() if self._is_running(holder)}

    def release(self) -> None:
        """The rows go with the next claim that finds them dead: a write here could fail, and hide the real error."""
        if self._presence:
            self._presence.close()
            self._file(self._holder).unlink(missing_ok=True)

    def _stands(self, number: int, holder: str) -> bool:
        query = "SELECT 1 FROM claims WHERE number = ?"
        return (
            holder != self._holder
            and self._is_running(holder)
            and bool(self._db.execute(query, (number,)).fetchone())
        )

    def _is_running(self, holder: str) -> bool:
        try:
            _locked(self._file(holder)).close()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return True
            raise
        self._file(holder).unlink(missing_ok=True)
        return False

    def _file(self, holder: str) -> Path:
        return self._db.path.with_name(f"running-{holder}")


def _locked(path: Path) -> sqlite3.Connection:
    """SQLite's own lock works on every system, between threads too, and costs no import."""
    connection = sqlite3.connect(path, 0, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA journal_mode = OFF")
    connection.execute("BEGIN EXCLUSIVE")
    return connection
