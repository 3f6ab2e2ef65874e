"""Episodes, and the sweeps that fill them with rollouts."""

import re
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import sqlalchemy as sa

from verdict.cases.case import Case
from verdict.cases.records import BadRecord, RecordReader
from verdict.core.errors import InputError, Unavailable
from verdict.core.ids import random_id, timestamp
from verdict.engine.agents import ModelAgent
from verdict.judges.access import Access
from verdict.server.accounts.tables import workspaces
from verdict.server.calls import Call, Cursor, Row, blaming, conflict, invalid
from verdict.server.governance.rounds import is_running
from verdict.server.governance.saved_cases import SavedCases
from verdict.server.governance.tables import comparisons
from verdict.server.routing import BUNDLE_BODY, Routes
from verdict.server.sweeps.allowance import require_allowed_model
from verdict.server.sweeps.challenges import cases_of, challenge_of, encode_case, has_input, subject_holding
from verdict.server.sweeps.rollouts import count_statuses, summaries
from verdict.server.sweeps.tables import episodes, rollouts, sweeps
from verdict.skills.challenge import MODEL_PATTERN, Conditions
from verdict.wire.base import ApiError, Page
from verdict.wire.signing import full_digest
from verdict.wire.sweeps import FINISHED, MAX_ROLLOUTS, Episode, NewEpisode, NewSweep, Sweep, Target

api = Routes("Sweeps")


@api("POST /episodes", "write:runs", status=201)
def create_episode(call: Call, data: NewEpisode) -> Episode:
    """One skill version on one challenge version. Nothing runs unless `start` is true."""
    skill = subject_holding(call, data.skill_version_id, "skill")
    challenge = subject_holding(call, data.environment_version_id, "challenge")
    row = call.insert(
        episodes,
        id=random_id("episode"),
        skill_id=skill.id,
        skill=skill.name,
        skill_version_id=data.skill_version_id,
        challenge=challenge.name,
        challenge_version_id=data.environment_version_id,
        created_at=timestamp(),
    )
    if data.start:
        create_sweep(
            call,
            NewSweep(row.id, [Target(row.id, key) for key in cases_of(call, data.environment_version_id)]),
        )
    return _episode(call, row, with_rollouts=True)


@api("GET /episodes", "read:runs")
def list_episodes(call: Call, cursor: Cursor = None) -> Page[Episode]:
    return call.page(call.rows(episodes), cursor, lambda row: _episode(call, row), size=30)


@api("GET /episodes/{episode_id}", "read:runs")
def read_episode(call: Call, episode_id: str) -> Episode:
    return _episode(call, call.one(episodes, "episode", id=episode_id), with_rollouts=True)


@api("POST /corpus/sweeps", "write:runs", status=202, max_body=BUNDLE_BODY)
def create_sweep(call: Call, data: NewSweep) -> Sweep:
    """One rollout per target and model. The same key and body give the same sweep."""
    body_digest = full_digest(data)
    if earlier := call.first(sweeps, idempotency_key=data.idempotency_key):
        if earlier.body_digest != body_digest:
            raise conflict(
                "idempotency_conflict", "idempotency_key: it was used with another body", "Use a new key."
            )
        return _sweep(call, earlier)
    if len(data.targets) * len(data.models or [None]) > MAX_ROLLOUTS:
        raise invalid("targets", f"a sweep may have at most {MAX_ROLLOUTS:,} rollouts")
    planner = _Planner(call, data)
    planned = [
        rollout
        for at, target in enumerate(data.targets)
        for rollout in planner.rollouts(target, f"targets[{at}]")
    ]
    if not call.one(workspaces, "workspace", name=call.workspace).may_use_models:
        raise ApiError(
            403,
            "models_not_allowed",
            "This workspace may not spend the server's model keys",
            hint="Ask an admin to add you to a team.",
        )
    row = call.insert(
        sweeps,
        id=random_id("sweep"),
        idempotency_key=data.idempotency_key,
        body_digest=body_digest,
        is_deferred=True,
    )
    call.db.execute(rollouts.insert(), [each | {"sweep": row.number} for each in planned])
    if not data.defer_execution:
        release_sweeps(call, [row.number])
    return _sweep(call, call.one(sweeps, "sweep", id=row.id))


@api("GET /corpus/sweeps/{sweep_id}", "read:runs", "write:runs")
def read_sweep(call: Call, sweep_id: str) -> Sweep:
    return _sweep(call, call.one(sweeps, "sweep", id=sweep_id))


@api("POST /corpus/sweeps/{sweep_id}/cancel", "write:runs")
def cancel_sweep(call: Call, sweep_id: str) -> Sweep:
    """Finished rollouts keep their results. A worker drops the others at its next write."""
    row = call.one(sweeps, "sweep", id=sweep_id)
    still_open = comparisons.update().where(
        comparisons.c.id.in_(_comparisons_in(row)), comparisons.c.state == "open"
    )
    call.db.execute(still_open.values(state="cancelled"))
    unfinished = rollouts.update().where(rollouts.c.sweep == row.number, rollouts.c.status.not_in(FINISHED))
    call.db.execute(unfinished.values(status="cancelled", completed_at=timestamp()))
    return _sweep(call, row)


def release_sweeps(call: Call, numbers: Iterable[int]) -> None:
    """Queue the rollouts of those that are deferred, in the caller's transaction."""
    held = call.db.scalars(
        sweeps.update()
        .where(sweeps.c.number.in_(numbers), sweeps.c.is_deferred)
        .values(is_deferred=False)
        .returning(sweeps.c.number)
    ).all()
    waiting = call.rows(rollouts, rollouts.c.sweep.in_(held), status="queued").with_only_columns(
        rollouts.c.id, rollouts.c.sweep
    )
    # By case, so that a comparison's two sides meet the same load and their latencies compare.
    call.site.enqueue(
        call,
        [
            (row.id, row.sweep)
            for row in call.db.execute(waiting.order_by(rollouts.c.task_key, rollouts.c.number))
        ],
    )


class _Planner:
    def __init__(self, call: Call, sweep: NewSweep) -> None:
        self._call, self._sweep = call, sweep
        self._episode = cache(lambda episode_id: call.one(episodes, "episode", id=episode_id))
        self._saved = cache(partial(SavedCases, call))
        self._conditions = cache(self._settle)

    def rollouts(self, target: Target, field: str) -> list[dict[str, object]]:
        episode = self._episode(target.episode_id)
        if target.environment_version_id not in (None, episode.challenge_version_id):
            raise invalid(
                f"{field}.environment_version_id", f"the episode is on {episode.challenge_version_id}"
            )
        case, guards = (
            self._case(episode, target, field),
            self._saved(episode.skill_id, episode.challenge_version_id).guards,
        )
        guard = guards.get(case.id)
        shared = {
            "workspace": self._call.workspace,
            "episode_id": episode.id,
            "task_key": case.id,
            "case": encode_case(case),
            "finding_id": guard.finding.finding_id if guard and guard.case.digest == case.digest else None,
        }
        shared |= {
            "skill_version_id": episode.skill_version_id,
            "challenge_version_id": episode.challenge_version_id,
        }
        return [
            {
                "id": random_id("rollout"),
                "model": each.model,
                "seed": each.seed,
                "max_tokens": each.max_tokens,
                "status": "queued",
                "outcomes": "[]",
                **shared,
            }
            for each in self._conditions(episode.challenge_version_id)
        ]

    def _case(self, episode: Row, target: Target, field: str) -> Case:
        """An input that is neither the challenge's nor a saved one runs without expected values."""
        cases = self._saved(episode.skill_id, episode.challenge_version_id)
        # A saved case whose key the challenge has lost, or given to another input.
        older = (cases.case_for(each) for each in reversed(cases.standing) if each.case.id == target.task_key)
        for case in filter(None, (cases.case_under(target.task_key), *older)):
            if target.input is None or has_input(case, target.input):
                return case
        if target.input is None:
            raise invalid(f"{field}.task_key", "no case has this key, and no input is given")
        try:
            return RecordReader().case(
                {"id": target.task_key, "input": target.input, "visibility": "private"}
            )
        except BadRecord as fault:
            raise invalid(f"{field}.input", str(fault)) from None

    def _settle(self, challenge_version_id: str) -> list[Conditions]:
        sweep, own = self._sweep, challenge_of(self._call, challenge_version_id).conditions
        provider = (own.model or "").partition(":")[0]
        names = [
            name if name.startswith(("openai:", "anthropic:")) else f"{provider}:{name}"
            for name in sweep.models or [own.model or ""]
        ]
        seed = own.seed if sweep.seed is None else sweep.seed
        settled = [
            own.on_model(name, seed=seed, max_tokens=sweep.max_tokens or own.max_tokens)
            for name in dict.fromkeys(names)
        ]
        with blaming("models"):
            for conditions in settled:
                _require_runnable(conditions, is_only_worker=self._call.site.database.is_sqlite)
        return settled


def _require_runnable(conditions: Conditions, *, is_only_worker: bool) -> None:
    if not re.fullmatch(MODEL_PATTERN, conditions.model or ""):
        raise InputError("a model's name has no spaces, and at most 200 characters")
    require_allowed_model(conditions.model or "")
    try:
        # On PostgreSQL the keys may be with the workers alone.
        if is_only_worker:
            ModelAgent(conditions, Access()).poster.endpoint.key()
    except Unavailable:
        raise InputError(f"this server has no key for {conditions.model}") from None


def _sweep(call: Call, row: Row) -> Sweep:
    # Asked first, since a comparison that has settled stays so.
    has_more_to_come = is_running(call, _comparisons_in(row))
    listed = summaries(call, sweep=row.number, extends=None)
    counts = count_statuses(listed)
    if call.first(rollouts, sweep=row.number, status="cancelled"):
        return Sweep(row.id, "cancelled", counts, listed)
    if counts["queued"] == len(listed):
        return Sweep(row.id, "deferred" if row.is_deferred else "queued", counts, listed)
    is_over = counts["completed"] + counts["failed"] == len(listed) and not has_more_to_come
    return Sweep(
        row.id, "running" if not is_over else "completed" if counts["completed"] else "failed", counts, listed
    )


def _comparisons_in(sweep: Row) -> "sa.Select[Any]":
    return sa.select(rollouts.c.comparison_id).filter_by(sweep=sweep.number)


def _episode(call: Call, row: Row, *, with_rollouts: bool = False) -> Episode:
    totals = (
        sa.select(rollouts.c.status, sa.func.count(), sa.func.avg(rollouts.c.score))
        .filter_by(episode_id=row.id, extends=None)
        .group_by(rollouts.c.status)
    )
    found = {status: (size, score) for status, size, score in call.db.execute(totals)}
    return Episode(
        *(
            row.id,
            row.skill_id,
            row.skill,
            row.skill_version_id,
            row.challenge,
            row.challenge_version_id,
            row.created_at,
        ),
        counts=count_statuses([]) | {status: size for status, (size, _) in found.items()},
        mean_score=found.get("completed", (0, None))[1],
        rollouts=summaries(call, episode_id=row.id, extends=None) if with_rollouts else None,
    )
