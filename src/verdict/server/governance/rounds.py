"""The further rollouts that a comparison's policy asks for. The server adds them, so nobody can pick among them."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import sqlalchemy as sa

from verdict.comparison.decision import Evidence
from verdict.comparison.details import Review
from verdict.core.ids import random_id
from verdict.server.calls import Call, Caller, Row, Site
from verdict.server.governance.tables import amendments, comparisons
from verdict.server.sweeps.side_by_side import compare_rollouts
from verdict.server.sweeps.tables import rollouts
from verdict.wire.base import ApiError
from verdict.wire.governance import Amendment
from verdict.wire.sweeps import UNFINISHED

_SHARED_COLUMNS = (
    *("workspace", "sweep", "episode_id", "comparison_id", "skill_version_id", "challenge_version_id"),
    *("task_key", "case", "finding_id", "model", "seed", "max_tokens"),
)
_IS_BUSY = sa.exists().where(rollouts.c.comparison_id == comparisons.c.id, rollouts.c.status.in_(UNFINISHED))


def start_next_rounds(site: Site) -> None:
    """Wherever a round has ended. It may be called at any time, by any number at once."""
    between_rounds = sa.select(comparisons).where(comparisons.c.state == "open", ~_IS_BUSY)
    with site.database.reading() as db:
        due = db.execute(between_rounds).all()
    for row in due:
        with site.call(Caller(row.workspace, "", "", frozenset()), writes=True) as call:
            if call.db.execute(between_rounds.filter_by(id=row.id)).first():
                try:
                    _next_round(call, row)
                except ApiError:
                    # One of its versions was deleted, and trying again would hold up every other comparison.
                    call.update(comparisons, row, state="cancelled")


def is_running(call: Call, comparison_ids: "Sequence[str] | sa.Select[Any]") -> bool:
    """Whether any of them has rollouts to come."""
    return bool(
        call.first(
            comparisons, comparisons.c.id.in_(comparison_ids), (comparisons.c.state == "open") | _IS_BUSY
        )
    )


def sides_of(call: Call, comparison: Row) -> tuple[Sequence[Row], Sequence[Row]]:
    amendment = msgspec.json.decode(
        call.one(amendments, "amendment", id=comparison.amendment_id).body, type=Amendment
    )
    return (
        call.all(rollouts, comparison_id=comparison.id, skill_version_id=amendment.base_version_id),
        call.all(rollouts, comparison_id=comparison.id, skill_version_id=amendment.candidate_version_id),
    )


def compared(call: Call, comparison: Row) -> tuple[Review, Evidence]:
    return compare_rollouts(call, *sides_of(call, comparison))


def queue_like(call: Call, wanted: Sequence[tuple[Row, dict[str, Any]]]) -> list[str]:
    """New rollouts, each as an existing one but for some columns. Returns their ids."""
    new: list[dict[str, Any]] = [
        {name: getattr(row, name) for name in _SHARED_COLUMNS}
        | {"id": random_id("rollout"), "status": "queued", "outcomes": "[]"}
        | columns
        for row, columns in wanted
    ]
    if new:
        call.db.execute(rollouts.insert(), new)
        call.site.enqueue(call, [(each["id"], each["sweep"]) for each in new])
    return [each["id"] for each in new]


def _next_round(call: Call, comparison: Row) -> None:
    sides = sides_of(call, comparison)
    _, evidence = compare_rollouts(call, *sides)
    wanted = {} if evidence.is_same_for_agent else evidence.analysis().wanted
    firsts = [{row.task_key: row for row in rows if row.extends is None} for rows in sides]

    def missing() -> Iterator[tuple[Row, dict[str, Any]]]:
        for pair in evidence.pairs:
            for side, runs in enumerate(wanted.get(pair.case, ())):
                first = firsts[side][pair.case]
                yield from (
                    (first, {"extends": first.id, "repeat": at}) for at in range(len(pair.sides[side]), runs)
                )

    # By repeat, so that the two sides meet the same load.
    if not queue_like(call, sorted(missing(), key=lambda each: (each[0].task_key, each[1]["repeat"]))):
        call.update(comparisons, comparison, state="settled")
