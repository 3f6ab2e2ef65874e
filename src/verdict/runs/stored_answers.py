"""Answers, and the few facts worth remembering between commands."""

from collections.abc import Iterable

import msgspec

from verdict.comparison.runs import Run
from verdict.core.ids import timestamp
from verdict.rubrics.answers import Answer
from verdict.rubrics.plan import Plan
from verdict.rubrics.scoring import HumanAnswers
from verdict.runs.database import Database

Kept = tuple[str, float, bytes]
"""The model that gave an answer, when, and the answer as JSON."""

encode_answer = msgspec.json.Encoder().encode
decode_answer = msgspec.json.Decoder(Answer).decode


class Answers:
    def __init__(self, database: Database) -> None:
        self._db = database

    def question_numbers(self, keys: list[str]) -> list[int]:
        with self._db.writing():
            self._db.executemany("INSERT OR IGNORE INTO questions (key) VALUES (?)", [(key,) for key in keys])
            return [
                self._db.execute("SELECT number FROM questions WHERE key = ?", (key,)).fetchone()[0]
                for key in keys
            ]

    def newest_first(self, question: int, material: str) -> list[Kept]:
        query = "SELECT model, at, body FROM answers WHERE question = ? AND evidence = ? ORDER BY rowid DESC"
        return self._db.execute(query, (question, material)).fetchall()

    def insert(self, rows: Iterable[tuple[int, str, str, float, bytes]]) -> None:
        self._db.executemany("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", rows)

    def by_people(self, plan: Plan) -> HumanAnswers:
        """Each person's latest answers to the plan's questions."""
        found: dict[tuple[str, str], dict[str, Answer]] = {}
        for item in plan.items:
            query = "SELECT evidence, rater, body FROM human_answers WHERE item = ? ORDER BY rowid"
            for material, rater, body in self._db.execute(query, (item.task_key,)):
                found.setdefault((item.task_key, material), {})[rater] = decode_answer(body)
        return found

    def human_count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM human_answers").fetchone()[0])

    def add_human(self, task_key: str, case_digest: str, rater: str, answer: Answer) -> None:
        with self._db.writing():
            row = (task_key, case_digest, rater, timestamp(), encode_answer(answer))
            self._db.execute("INSERT INTO human_answers VALUES (?, ?, ?, ?, ?)", row)

    def latest_model(self, name: str, identity: str | None) -> str | None:
        """The model that answered last for a judge."""
        return self.recall(_model_memo(name, identity))

    def saw_model(self, name: str, identity: str | None, model: str) -> None:
        if model != self.latest_model(name, identity):
            self.remember(_model_memo(name, identity), model)

    def changed_at(self, identity: str | None) -> float:
        """When a judge was last found to have changed behind its name."""
        return float(self.recall(f"change of {identity}") or 0)

    def saw_change(self, identity: str | None, at: float) -> None:
        self.remember(f"change of {identity}", repr(at))

    def replaced_models(self, run: Run) -> list[str]:
        """Those of the run's that are known not to answer any more."""
        latest = {name: self.latest_model(name, identity) for name, identity in run.endpoints.items()}
        successors = set(filter(None, latest.values())) - set(run.models)
        changed = [
            name
            for name, identity in run.endpoints.items()
            if run.answer_times.get(name, run.created_at) < timestamp(self.changed_at(identity))
        ]
        return sorted(
            {*changed, *(model for model in run.models if successors and model not in latest.values())}
        )

    def recall(self, key: str) -> str | None:
        row = self._db.execute("SELECT value FROM memos WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def remember(self, key: str, value: str) -> None:
        with self._db.writing():
            self._db.execute("REPLACE INTO memos VALUES (?, ?)", (key, value))


def _model_memo(name: str, identity: str | None) -> str:
    # All local models share one identity.
    return f"model {name if identity == 'local' else identity}"
