"""Runs and their results.

A sheet holds one row per case, with a copy of the exact answers read: scanning it is ten times as fast
as looking each answer up. A run that was rescored shares the sheet of the run that it came from.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.cases.dataset import decode_case
from verdict.comparison.runs import Run
from verdict.core.errors import NotFound
from verdict.core.ids import sha256
from verdict.core.text import quoted
from verdict.rubrics.answers import Answer, Outcome
from verdict.runs.database import Database
from verdict.runs.prefixes import complete_id
from verdict.runs.stored_cases import StoredDataset

_encode = msgspec.json.Encoder().encode
_decode_run = msgspec.json.Decoder(Run).decode
decode_outcomes = msgspec.json.Decoder(list[Outcome]).decode

_RUNS = (
    "SELECT record, sheet, plan_key, datasets.number, digest, inputs_digest, size"
    " FROM runs JOIN datasets ON datasets.number = dataset"
)


class StoredRun(NamedTuple):
    run: Run
    sheet: int
    plan_key: str
    dataset: StoredDataset


class Runs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, run: Run, dataset: StoredDataset, plan_key: str, sheet: int | None = None) -> StoredRun:
        """It is stored as unfinished until it is saved with its totals."""
        with self._db.writing():
            number = self._db.execute(
                "INSERT INTO runs (id, dataset, plan_key, record) VALUES (?, ?, ?, ?)",
                (run.run_id, dataset.number, plan_key, _encode(replace(run, complete=False))),
            ).lastrowid
            assert number
            self._db.execute("UPDATE runs SET sheet = ? WHERE number = ?", (sheet or number, number))
        return StoredRun(run, sheet or number, plan_key, dataset)

    def save(self, *runs: Run) -> None:
        with self._db.writing():
            self._db.executemany(
                "UPDATE runs SET record = ? WHERE id = ?", [(_encode(run), run.run_id) for run in runs]
            )

    def get(self, reference: str) -> StoredRun:
        """By id, by a unique prefix of it, or `latest`."""
        if reference == "latest":
            found = self._select("ORDER BY runs.number DESC LIMIT 1")
        else:
            found = self._select("WHERE id = ?", complete_id(self._db, "runs", reference))
        if stored := next(found, None):
            return stored
        raise NotFound(f"No run is called {quoted(reference)}", hint="See them with `verdict runs list`.")

    def newest_first(self, limit: int = -1, offset: int = 0) -> list[StoredRun]:
        return list(self._select("ORDER BY runs.number DESC LIMIT ? OFFSET ?", limit, offset))

    def before(self, stored: StoredRun, limit: int) -> list[StoredRun]:
        clause = (
            "WHERE runs.number < (SELECT number FROM runs WHERE id = ?) ORDER BY runs.number DESC LIMIT ?"
        )
        return list(self._select(clause, stored.run.run_id, limit))

    def fingerprint(self) -> str:
        newest = self._db.execute("SELECT record FROM runs ORDER BY number DESC LIMIT 20").fetchall()
        return sha256(b"".join(record for (record,) in newest))

    def recorded(self, plan_key: str, inputs_digest: str) -> Iterator[StoredRun]:
        """The runs that put these questions to these cases, newest first."""
        return self._select(
            "WHERE plan_key = ? AND inputs_digest = ? ORDER BY runs.number DESC", plan_key, inputs_digest
        )

    def has_sheet(self, sheet: int) -> bool:
        """A run that judges has a sheet of its own number."""
        return self._db.execute("SELECT 1 FROM runs WHERE number = ?", (sheet,)).fetchone() is not None

    def insert_results(self, rows: Iterable[tuple[int, int, bytes]]) -> None:
        self._db.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)

    def rows(self, stored: StoredRun, condition: str = "") -> sqlite3.Cursor:
        """Each case's position, its facts and its outcomes, still encoded."""
        return self._db.execute(
            "SELECT results.position, facts, outcomes FROM results"
            " CROSS JOIN cases ON dataset = ? AND cases.position = results.position"
            f" WHERE sheet = ? {condition} ORDER BY results.position",
            (stored.dataset.number, stored.sheet),
        )

    def with_failures(self, stored: StoredRun) -> Iterator[tuple[Case, list[Outcome]]]:
        for _, facts, outcomes in self.rows(
            stored, """AND instr(outcomes, CAST('{"error":' AS BLOB))"""
        ).fetchall():
            yield decode_case(facts), decode_outcomes(outcomes)

    def outcomes_at(self, sheet: int, position: int) -> list[Outcome]:
        query = "SELECT outcomes FROM results WHERE sheet = ? AND position = ?"
        return decode_outcomes(self._db.execute(query, (sheet, position)).fetchone()[0])

    def same_answers(self, one: StoredRun, other: StoredRun) -> bool:
        """Whether no question that both runs put to a case has two different answers."""
        if one.sheet == other.sheet:
            return True
        if one.dataset.inputs_digest == other.dataset.inputs_digest:
            pairs = (
                (mine[2], theirs[2]) for mine, theirs in zip(self.rows(one), self.rows(other), strict=False)
            )
        else:
            by_id = {decode_case(facts).id: outcomes for _, facts, outcomes in self.rows(one)}
            pairs = (
                (by_id.get(decode_case(facts).id, outcomes), outcomes)
                for _, facts, outcomes in self.rows(other)
            )
        return all(mine == theirs or _compatible(mine, theirs) for mine, theirs in pairs)

    def _select(self, clause: str, *parameters: object) -> Iterator[StoredRun]:
        rows = self._db.execute(f"{_RUNS} {clause}", parameters).fetchall()
        return (
            StoredRun(_decode_run(record), sheet, key, StoredDataset(*dataset))
            for record, sheet, key, *dataset in rows
        )


def _compatible(one: bytes, other: bytes) -> bool:
    pairs = zip(decode_outcomes(one), decode_outcomes(other), strict=False)
    return all(
        mine == theirs for mine, theirs in pairs if isinstance(mine, Answer) and isinstance(theirs, Answer)
    )
