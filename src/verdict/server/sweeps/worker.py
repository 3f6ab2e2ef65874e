"""One rollout, from queued to finished.

A job runs at least once, and perhaps twice at a time. So the row is the checkpoint: each write names the
state that it expects, a finished model call is kept there, and a job that lost the race reads it again.
"""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import msgspec
import sqlalchemy as sa

from verdict.cases.dataset import decode_case
from verdict.core import loop
from verdict.core.errors import VerdictError
from verdict.core.ids import timestamp
from verdict.engine.agents import ModelAgent
from verdict.engine.meter import Meter
from verdict.engine.requests import JudgeRequest
from verdict.engine.rollout import RolloutEngine
from verdict.judges.access import Access
from verdict.judges.base import Material, attempt_started
from verdict.judges.pool import JudgePool
from verdict.rubrics.answers import Answer, Failure, Outcome
from verdict.server.calls import Row
from verdict.server.database import Database
from verdict.server.sweeps.allowance import require_allowed_evaluator, require_allowed_model
from verdict.server.sweeps.rollouts import decode_outcomes
from verdict.server.sweeps.tables import rollouts
from verdict.server.versions.tables import versions
from verdict.skills.bundle import decode_skill
from verdict.skills.challenge import decode_challenge
from verdict.skills.scoring import RolloutScorer
from verdict.wire.sweeps import FINISHED, TraceEvent

T = TypeVar("T")

_log = logging.getLogger("verdict")
_IS_OPEN = rollouts.c.id == sa.bindparam("rollout"), *(rollouts.c.status != status for status in FINISHED)
_CLAIM = (
    rollouts.update()
    .where(*_IS_OPEN)
    .values(
        was_started=True,
        status=sa.case((rollouts.c.status == "queued", sa.bindparam("first")), else_=rollouts.c.status),
    )
    .returning(rollouts)
)
_ADVANCE = rollouts.update().where(*_IS_OPEN, rollouts.c.outcomes == sa.bindparam("known"))


class _Overtaken(Exception):
    """The row was cancelled, or another worker moved it on."""


class _SetUp(NamedTuple):
    engine: RolloutEngine
    repeats: int
    has_judges: bool


class RolloutWorker:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._access = Access()
        self._set_up = lru_cache(maxsize=16)(self._load)
        self._warm_sweeps: set[int] = set()

    def run(self, rollout_id: str, sweep: int) -> bool:
        """Returns whether this call finished a rollout of a comparison."""
        # `claimed` lasts while a skill and its challenge load. Once they have, it is not worth a write.
        claim = {"rollout": rollout_id, "first": "running" if sweep in self._warm_sweeps else "claimed"}
        while row := self._write(lambda db: db.execute(_CLAIM, claim).first()):
            with suppress(_Overtaken):
                self._run(row)
                return row.comparison_id is not None
        return False

    def _run(self, row: Row) -> None:
        tracer, known = _Tracer(row), row.outcomes

        def advance(outcomes: Sequence[Outcome], **values: Any) -> None:
            nonlocal known
            encoded = msgspec.json.encode(outcomes).decode()
            values |= {
                "rollout": row.id,
                "known": known,
                "outcomes": encoded,
                "trace": tracer.encoded(),
                "started_at": tracer.started_at,
            }
            if not self._write(lambda db: db.execute(_ADVANCE, values).rowcount):
                raise _Overtaken
            known = encoded

        try:
            outcomes, score = self._roll_out(row, tracer, advance)
        except _Overtaken:
            raise
        except Exception as error:  # Whatever went wrong, the rollout must end.
            if not isinstance(error, VerdictError):
                _log.exception("The rollout %s failed", row.id)
            outcomes, score = (
                [Failure(error.message if isinstance(error, VerdictError) else "the worker failed")],
                None,
            )
        status = "failed" if score is None else "completed"
        advance(
            outcomes, status=status, score=score, judge_cost=tracer.judge_cost(), completed_at=timestamp()
        )

    def _roll_out(
        self, row: Row, tracer: "_Tracer", advance: Callable[..., None]
    ) -> tuple[list[Outcome], float | None]:
        engine, repeats, has_judges = self._set_up(
            row.workspace, row.skill_version_id, row.challenge_version_id, row.model, row.seed, row.max_tokens
        )
        self._warm_sweeps.add(row.sweep)
        case, outputs = decode_case(row.case), decode_outcomes(row.outcomes)
        first, repeats = (0, repeats) if row.extends is None else (row.repeat, 1)
        if row.status == "claimed":
            advance(outputs, status="running")
        while len(outputs) < repeats:
            outputs.append(loop.submit(engine.produce(case, tracer.call, first + len(outputs))).result())
            # Rules take no time, so after the last output their verdict goes in the same write.
            if len(outputs) < repeats or has_judges:
                advance(outputs, status="running" if len(outputs) < repeats else "verifying")
        outcomes = [
            each
            for output in outputs
            for each in loop.submit(engine.evaluate(case, output, tracer.call)).result()
        ]
        return outcomes, engine.scorer.verdict(outcomes).score

    def _load(
        self, workspace: str, skill_id: str, challenge_id: str, model: str, seed: int, max_tokens: int
    ) -> _SetUp:
        query = sa.select(versions.c.id, versions.c.document).where(
            versions.c.workspace == workspace, versions.c.id.in_([skill_id, challenge_id])
        )
        documents = self._write(lambda db: {row.id: row.document for row in db.execute(query)})
        challenge = decode_challenge(documents[challenge_id])
        require_allowed_model(model)
        require_allowed_evaluator(challenge.evaluator)
        conditions = challenge.conditions.on_model(model, seed=seed, max_tokens=max_tokens)
        # A pool of its own, because a challenge's prices must not reach another's judges.
        agent, pool = ModelAgent(conditions, self._access), JudgePool(self._access)
        engine = RolloutEngine(
            agent,
            decode_skill(documents[skill_id]),
            conditions.repeats,
            RolloutScorer(challenge.evaluator),
            pool,
        )
        for judge in engine.judges:
            loop.wait(judge.start())
        return _SetUp(
            engine, conditions.repeats, any(judge.is_model and not judge.is_agent for judge in engine.judges)
        )

    def _write(self, statement: Callable[[sa.Connection], T]) -> T:
        """Waits out a database that is restarting: what the model gave is paid for."""
        while True:
            try:
                with self._database.at_once() as db:
                    return statement(db)
            except (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError) as error:
                _log.warning("Waiting for the database: %s", getattr(error, "orig", error))
                time.sleep(1)


class _Tracer:
    def __init__(self, row: Row) -> None:
        self._prefix = row.id.replace("rollout", "trace")
        self._events = msgspec.json.decode(row.trace or "[]", type=list[TraceEvent])
        self.started_at: str | None = row.started_at

    async def call(self, request: JudgeRequest, material: Material) -> Sequence[Outcome]:
        judge, meter = request.judge, Meter()
        attempt_started.set(time.time())
        reply = await request.send(material)
        meter.record(judge, reply)
        usage, started = meter.usage(), attempt_started.get()
        self.started_at = self.started_at or timestamp(started)
        event = TraceEvent(
            f"{self._prefix}_{len(self._events)}",
            "model_call" if judge.is_agent else "judge_call" if judge.is_model else "rule",
            reply.model or judge.name,
            [] if judge.is_agent else [slot.question.id for slot in request.slots],
            "ok" if all(isinstance(each, Answer | None) for each in reply.outcomes) else "error",
            timestamp(started),
            round(time.time() - started, 4),
            usage.input_tokens,
            usage.output_tokens,
            usage.cost,
        )
        self._events.append(event)
        return reply.outcomes

    def encoded(self) -> str:
        return msgspec.json.encode(self._events).decode()

    def judge_cost(self) -> float | None:
        costs = [event.cost for event in self._events if event.kind == "judge_call"]
        return None if None in costs else round(sum(cost or 0.0 for cost in costs), 12)
