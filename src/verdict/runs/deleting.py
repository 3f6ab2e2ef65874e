"""Deleting runs, and with them every text that no other run holds. The numbers of answers stay, and are reused."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from verdict.rubrics.answers import Answer
from verdict.runs.store import Store
from verdict.runs.stored_answers import decode_answer, encode_answer
from verdict.runs.stored_runs import decode_outcomes
from verdict.skills.bundle import decode_skill, is_in_evals

_HAS_TEXT = "instr({}, x'22')"
"""A stored answer is an array of numbers, so a quotation mark means a text."""

_ORPHANS = (
    "DELETE FROM results WHERE sheet NOT IN (SELECT sheet FROM runs)",
    "DELETE FROM cases WHERE dataset NOT IN (SELECT number FROM datasets)",
    "DELETE FROM inputs WHERE digest NOT IN (SELECT digest FROM cases)",
    "DELETE FROM memos WHERE key LIKE 'base of %' AND substr(key, 9) NOT IN (SELECT id FROM runs)",
    # Of one model's answers to one question, only the newest is ever reused.
    "DELETE FROM answers WHERE rowid NOT IN (SELECT max(rowid) FROM answers GROUP BY question, evidence, model)",
)


def delete_runs(store: Store, run_ids: Iterable[str], locked: Collection[str]) -> None:
    """`locked` are the versions that the lock names, which stay whatever they hold."""
    db = store.database
    db.execute("PRAGMA secure_delete = ON")
    with db.writing():
        for run_id in run_ids:
            db.execute("DELETE FROM runs WHERE id = ?", (run_id,))
            db.execute("DELETE FROM agent_runs WHERE id = ?", (run_id,))
        in_use = store.claims.others_cases()
        unused = db.execute(
            "SELECT digest FROM datasets WHERE number NOT IN (SELECT dataset FROM runs)"
        ).fetchall()
        db.executemany(
            "DELETE FROM datasets WHERE digest = ?", [each for each in unused if each[0] not in in_use]
        )
        for statement in _ORPHANS:
            db.execute(statement)
        _drop_unheld_texts(store)
        if not in_use:
            _drop_unheld_versions(store, locked)
    db.compact()


def _drop_unheld_texts(store: Store) -> None:
    """A rationale leaves its answer behind. An agent's output is nothing but text."""
    db = store.database
    held = {
        hash(outcome.text)
        for (outcomes,) in db.execute(f"SELECT outcomes FROM results WHERE {_HAS_TEXT.format('outcomes')}")
        for outcome in decode_outcomes(outcomes)
        if isinstance(outcome, Answer)
    }
    for table, condition in (
        ("answers", ""),
        ("human_answers", "AND evidence NOT IN (SELECT digest FROM inputs)"),
    ):
        rows = db.execute(f"SELECT rowid, body FROM {table} WHERE {_HAS_TEXT.format('body')} {condition}")
        stripped = [
            (replace(answer, text=None), rowid)
            for rowid, body in rows
            if hash((answer := decode_answer(body)).text) not in held
        ]
        for answer, rowid in stripped:
            if answer.probabilities or answer.position is not None:
                db.execute(f"UPDATE {table} SET body = ? WHERE rowid = ?", (encode_answer(answer), rowid))
            else:
                db.execute(f"DELETE FROM {table} WHERE rowid = ?", (rowid,))


def _drop_unheld_versions(store: Store, locked: Collection[str]) -> None:
    """A challenge, and a skill with evals/, can hold cases. One that was stored only to be run goes with its runs."""
    db, runs = store.database, [each.run for each in store.runs.newest_first()]
    needed = {*locked, *(run.version_id for run in runs), *(run.challenge_id for run in runs)}
    unrelated = db.execute(
        "SELECT id FROM versions WHERE id NOT LIKE 'rv%' AND parent_id IS NULL"
        " AND id NOT IN (SELECT parent_id FROM versions WHERE parent_id IS NOT NULL)"
    )
    for (version_id,) in unrelated.fetchall():
        if version_id not in needed and (
            version_id.startswith("cv_")
            or any(map(is_in_evals, decode_skill(store.versions.texts(version_id)[0]).files))
        ):
            db.execute("DELETE FROM versions WHERE id = ?", (version_id,))
