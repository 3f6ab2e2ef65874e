"""Frozen versions of rubrics and skills, and their ancestry."""

from typing import NamedTuple

from verdict.core.ids import timestamp
from verdict.runs.database import Database
from verdict.runs.prefixes import complete_id


class VersionEntry(NamedTuple):
    id: str
    name: str
    parent_id: str | None
    note: str | None
    created_at: str


_ENTRY = f"SELECT {', '.join(VersionEntry._fields)} FROM versions"


class Versions:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        version_id: str,
        document: str,
        name: str,
        source: str | None = None,
        rubric_id: str | None = None,
    ) -> None:
        """`source` is the file's own text, kept so that a fork can have its comments."""
        with self._db.writing():
            self._db.execute(
                "INSERT INTO versions (id, name, created_at, document, source) VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET source = excluded.source"
                " WHERE excluded.source IS NOT NULL AND source IS NOT excluded.source",
                (version_id, name, timestamp(), document, source),
            )
            if rubric_id:
                self._db.execute("INSERT OR IGNORE INTO rubric_ids VALUES (?, ?)", (rubric_id, version_id))

    def point(self, rubric_id: str, version_id: str) -> None:
        """Only freezing moves an id. If running a draft did, a diff against the id would compare the draft with itself."""
        with self._db.writing():
            self._db.execute("REPLACE INTO rubric_ids VALUES (?, ?)", (rubric_id, version_id))

    def link(self, version_id: str, parent_id: str, note: str | None) -> None:
        """A version keeps its first parent. Going back to an ancestor does not make it a descendant."""
        with self._db.writing():
            if version_id not in (parent_id, *(entry.id for entry in self.ancestry(parent_id))):
                query = "UPDATE versions SET parent_id = ?, note = ? WHERE id = ? AND parent_id IS NULL"
                self._db.execute(query, (parent_id, note, version_id))

    def find(self, reference: str) -> VersionEntry | None:
        """By id, by a unique prefix of it, or by the `id` in a rubric."""
        named = self._db.execute("SELECT version_id FROM rubric_ids WHERE id = ?", (reference,)).fetchone()
        is_id = reference.startswith(("rv_", "sv_", "cv_"))
        version_id = named[0] if named else is_id and complete_id(self._db, "versions", reference)
        row = self._db.execute(f"{_ENTRY} WHERE id = ?", (version_id,)).fetchone()
        return VersionEntry(*row) if row else None

    def texts(self, version_id: str) -> tuple[str, str | None]:
        """The canonical document and the source."""
        document, source = self._db.execute(
            "SELECT document, source FROM versions WHERE id = ?", (version_id,)
        ).fetchone()
        return document, source

    def newest_first(self) -> list[VersionEntry]:
        return [
            VersionEntry(*row)
            for row in self._db.execute(f"{_ENTRY} WHERE id NOT LIKE 'cv%' ORDER BY rowid DESC")
        ]

    def ancestry(self, version_id: str) -> list[VersionEntry]:
        line: list[VersionEntry] = []
        entry = self.find(version_id)
        while entry and entry not in line:
            line.append(entry)
            entry = self.find(entry.parent_id) if entry.parent_id else None
        return line
