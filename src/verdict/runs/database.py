"""The store's SQLite file: opening it, migrating it, and writing to it in turns."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from verdict.core.errors import InputError, Unavailable

BUSY_SECONDS = 60

# Append only: a store's `user_version` is the number of these that it has had.
MIGRATIONS = (
    """
    CREATE TABLE versions (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, parent_id TEXT, note TEXT, created_at TEXT NOT NULL,
        document TEXT NOT NULL, source TEXT
    );
    CREATE TABLE rubric_ids (id TEXT PRIMARY KEY, version_id TEXT NOT NULL);

    CREATE TABLE datasets (
        number INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, inputs_digest TEXT NOT NULL,
        size INTEGER
    );
    CREATE TABLE inputs (digest TEXT NOT NULL UNIQUE, body BLOB NOT NULL);
    CREATE TABLE cases (
        dataset INTEGER NOT NULL, position INTEGER NOT NULL, digest TEXT NOT NULL, facts BLOB NOT NULL,
        PRIMARY KEY (dataset, position)
    ) WITHOUT ROWID;
    CREATE TABLE corrections (
        digest TEXT NOT NULL, criterion TEXT NOT NULL, label TEXT NOT NULL, PRIMARY KEY (digest, criterion)
    );

    CREATE TABLE questions (number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
    CREATE TABLE answers (
        question INTEGER NOT NULL, evidence TEXT NOT NULL, model TEXT NOT NULL, at REAL NOT NULL, body BLOB NOT NULL
    );
    CREATE INDEX answers_by_question ON answers (question, evidence);
    CREATE TABLE human_answers (
        item TEXT NOT NULL, evidence TEXT NOT NULL, rater TEXT NOT NULL, at TEXT NOT NULL, body BLOB NOT NULL
    );
    CREATE INDEX human_answers_by_item ON human_answers (item);
    CREATE TABLE memos (key TEXT PRIMARY KEY, value TEXT NOT NULL);

    CREATE TABLE agent_runs (id TEXT NOT NULL UNIQUE, label TEXT, record BLOB NOT NULL);
    CREATE TABLE runs (
        number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, dataset INTEGER NOT NULL,
        sheet INTEGER, plan_key TEXT NOT NULL, record BLOB NOT NULL
    );
    CREATE INDEX runs_by_plan ON runs (plan_key);
    CREATE TABLE results (
        sheet INTEGER NOT NULL, position INTEGER NOT NULL, outcomes BLOB NOT NULL, PRIMARY KEY (sheet, position)
    ) WITHOUT ROWID
    """,
)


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

    def _prepare(self) -> None:
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA cache_size = -32000")
        self.execute("PRAGMA wal_autocheckpoint = 8000")
        if self._format() == len(MIGRATIONS):
            return
        self._use_wal()
        with self.writing():
            for script in MIGRATIONS[self._format() :]:
                for statement in script.split(";"):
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
