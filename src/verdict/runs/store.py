"""Everything that Verdict keeps on this machine, by subject."""

import sqlite3
from pathlib import Path
from types import TracebackType
from typing import Self

from verdict.runs.claims import Claims
from verdict.runs.database import Database, unusable
from verdict.runs.stored_agent_runs import AgentRuns
from verdict.runs.stored_answers import Answers
from verdict.runs.stored_cases import Cases
from verdict.runs.stored_runs import Runs
from verdict.runs.stored_versions import Versions


class Store:
    def __init__(self, folder: Path) -> None:
        self.database = Database(folder)
        self.claims = Claims(self.database)
        self.versions = Versions(self.database)
        self.cases = Cases(self.database)
        self.answers = Answers(self.database)
        self.runs = Runs(self.database)
        self.agent_runs = AgentRuns(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.claims.release()
        self.database.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise unusable(self.database.path, error) from error
