"""`runs delete` and `runs prune`."""

import time
from collections.abc import Sequence
from contextlib import suppress

from verdict.core.errors import NotFound
from verdict.core.ids import timestamp
from verdict.project.settings import Project
from verdict.runs.reuse import DAY
from verdict.runs.store import Store


def delete_runs(project: Project, references: Sequence[str]) -> list[str]:
    """All of them, or none if one is not found. Returns their ids."""
    found = [_id_of(project.store, reference) for reference in references]
    project.delete_runs(found)
    return found


def old_runs(store: Store, keep: int, days: int) -> list[str]:
    """Those that may be pruned. One whose cases another command is judging is not."""
    cutoff, in_use = timestamp(max(0, time.time() - days * DAY)), store.claims.others_cases()
    return [
        each.run.run_id
        for each in store.runs.newest_first(offset=keep)
        if each.run.created_at <= cutoff and each.dataset.digest not in in_use
    ]


def _id_of(store: Store, reference: str) -> str:
    """Of a run of cases, or else of one that `verdict agent` recorded."""
    try:
        return store.runs.get(reference).run.run_id
    except NotFound:
        with suppress(NotFound):
            return store.agent_runs.get(reference).run_id
        raise
