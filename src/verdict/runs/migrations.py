"""The store's formats. Append only: a store's `user_version` is the number of steps that it has had."""

from collections.abc import Callable
from sqlite3 import Connection

import msgspec

from verdict.cases.dataset import decode_case
from verdict.rubrics.measures import yes_or_no
from verdict.rubrics.plan import Plan
from verdict.rubrics.versions import decode_rubric

_FIRST_TABLES = """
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
    """

_CLAIMS = """
    CREATE TABLE claims (
        number INTEGER PRIMARY KEY AUTOINCREMENT, holder TEXT NOT NULL, dataset TEXT NOT NULL, questions BLOB NOT NULL
    )
    """


def _mark_private_cases(db: Connection) -> None:
    """`private: true` was kept like any unknown key."""
    query = (
        """SELECT dataset, position, facts FROM cases WHERE instr(lower(CAST(facts AS TEXT)), '"private":')"""
    )
    for dataset, position, facts in db.execute(query).fetchall():
        case = decode_case(facts)
        if any(key.casefold() == "private" and yes_or_no(mark) for key, mark in (case.extra or {}).items()):
            case.private = True
            db.execute(
                "UPDATE cases SET facts = ? WHERE dataset = ? AND position = ?",
                (msgspec.json.encode(case), dataset, position),
            )


def _file_answers_under_their_instructions(db: Connection) -> None:
    """A person saw the instructions of the newest run that asked them; failing that, of the newest version."""
    answers = db.execute("SELECT rowid, item, at FROM human_answers").fetchall()
    if not answers:
        return
    versions = db.execute(
        "SELECT id, created_at, document FROM versions WHERE id LIKE 'rv%' ORDER BY rowid"
    ).fetchall()
    keys = {
        each: {item.key: item.task_key for item in Plan(decode_rubric(document).rubric).items}
        for each, _, document in versions
    }
    runs = [
        msgspec.json.decode(record) for (record,) in db.execute("SELECT record FROM runs ORDER BY number")
    ]
    used = [(each, at) for each, at, _ in versions] + [(run["version_id"], run["created_at"]) for run in runs]
    for rowid, key, answered_at in answers:
        seen = (
            keys[each][key] for each, at in reversed(used) if at <= answered_at and key in keys.get(each, ())
        )
        db.execute("UPDATE human_answers SET item = ? WHERE rowid = ?", (next(seen, key), rowid))


MIGRATIONS: tuple[str | Callable[[Connection], None], ...] = (
    _FIRST_TABLES,
    _CLAIMS,
    _mark_private_cases,
    _file_answers_under_their_instructions,
)
