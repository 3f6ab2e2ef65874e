"""The records of `verdict agent`: a command's run, and its verifier's score."""

import msgspec
from msgspec import Struct, field

from verdict.core.errors import NotFound
from verdict.core.text import quoted
from verdict.runs.database import Database
from verdict.runs.prefixes import complete_id


class Verification(Struct):
    command: str
    verifier: str
    """A digest of the command and of the files that it names."""
    exit_code: int
    score: float | None = None
    """None when the verifier broke."""
    gave_score: bool = False
    error: str | None = None
    dimensions: dict[str, float] = field(default_factory=dict)
    cases: dict[str, float] = field(default_factory=dict)


class AgentRun(Struct):
    run_id: str
    label: str | None
    command: str
    created_at: str
    exit_code: int
    error: str | None
    seconds: float
    commit: str | None
    branch: str | None
    dirty: bool | None
    output: str
    evaluation: Verification | None = None


class AgentRuns:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, run: AgentRun) -> None:
        with self._db.writing():
            query = (
                "INSERT INTO agent_runs VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = excluded.record"
            )
            self._db.execute(query, (run.run_id, run.label, msgspec.json.encode(run)))

    def get(self, reference: str) -> AgentRun:
        """By id or a unique prefix of it, the newest with that label, or `latest`."""
        run_id = complete_id(self._db, "agent_runs", reference) if reference.startswith("run_") else None
        query = "SELECT record FROM agent_runs WHERE id = ?1 OR label = ?2 OR ?2 = 'latest' ORDER BY rowid DESC LIMIT 1"
        if row := self._db.execute(query, (run_id, reference)).fetchone():
            return msgspec.json.decode(row[0], type=AgentRun)
        raise NotFound(
            f"No agent run has the id or label {quoted(reference)}",
            hint="Record one with `verdict agent run`.",
        )
