"""The cases that runs judged. An input is kept once, however many case files hold it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from verdict.cases.case import Case
from verdict.cases.dataset import Dataset, decode_case, decode_inputs
from verdict.core.files import MB
from verdict.runs.database import Database

PAGE = 1000
_WITH_INPUTS = "SELECT position, facts, body FROM cases JOIN inputs USING (digest) WHERE dataset = ?"


class StoredDataset(NamedTuple):
    number: int
    digest: str
    inputs_digest: str
    size: int


class Cases:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, dataset: Dataset) -> StoredDataset:
        """In short transactions, so other commands get their turn. `size` is set last, and marks it whole."""
        db = self._db
        with db.writing():
            db.execute(
                "INSERT OR IGNORE INTO datasets (digest, inputs_digest) VALUES (?, ?)",
                (dataset.digest, dataset.inputs_digest),
            )
            number, size = db.execute(
                "SELECT number, size FROM datasets WHERE digest = ?", (dataset.digest,)
            ).fetchone()
        if size is None:
            size = 0
            for batch in dataset.batches():
                with db.writing():
                    db.executemany(
                        "INSERT OR IGNORE INTO inputs VALUES (?, ?)", [(c.digest, c.inputs) for c in batch]
                    )
                    rows = [(number, position, c.digest, c.facts) for position, c in enumerate(batch, size)]
                    db.executemany("INSERT OR IGNORE INTO cases VALUES (?, ?, ?, ?)", rows)
                size += len(batch)
            with db.writing():
                db.execute("UPDATE datasets SET size = ? WHERE number = ?", (size, number))
        return StoredDataset(number, dataset.digest, dataset.inputs_digest, size)

    def with_inputs(self, dataset: int) -> Iterator[tuple[int, Case, int]]:
        """Each case's position, the case, and its size in bytes.

        Read in pages: a cursor left open across writes would keep the log from being folded back.
        """
        after = -1
        while True:
            page, size = [], 0
            cursor = self._db.execute(
                f"{_WITH_INPUTS} AND position > ? ORDER BY position LIMIT {PAGE}", (dataset, after)
            )
            for row in cursor:
                page.append(row)
                size += len(row[2])
                if size > 4 * MB:
                    break
            cursor.close()
            if not page:
                return
            after = page[-1][0]
            for position, facts, inputs in page:
                yield position, _whole(facts, inputs), len(inputs)

    def some(self, dataset: int, positions: Iterable[int]) -> Iterator[tuple[int, Case, int]]:
        for position in positions:
            _, facts, inputs = self._db.execute(
                f"{_WITH_INPUTS} AND position = ?", (dataset, position)
            ).fetchone()
            yield position, _whole(facts, inputs), len(inputs)

    def at(self, dataset: int, position: int) -> Case:
        return next(self.some(dataset, [position]))[1]

    def correct(self, case_digest: str, criterion: str, label: str) -> None:
        with self._db.writing():
            self._db.execute("REPLACE INTO corrections VALUES (?, ?, ?)", (case_digest, criterion, label))

    def corrections(self, dataset: int) -> dict[tuple[str, str], str]:
        """The labels that people corrected in `watch`, by the case's digest and the criterion."""
        query = "SELECT * FROM corrections WHERE digest IN (SELECT digest FROM cases WHERE dataset = ?)"
        return {(digest, name): label for digest, name, label in self._db.execute(query, (dataset,))}


def _whole(facts: bytes, inputs: bytes) -> Case:
    case = decode_case(facts)
    case.inputs = decode_inputs(inputs)
    return case
