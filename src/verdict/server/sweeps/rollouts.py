"""Reading rollouts. Like a local run's, their verdicts are worked out from the stored outcomes."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, get_args

import msgspec

from verdict.cases.dataset import decode_case
from verdict.cases.inputs import inputs_text
from verdict.comparison.rollouts import scored
from verdict.rubrics.answers import Answer, Failure, Outcome, Output
from verdict.rubrics.readings import Verdict
from verdict.server.calls import Call, Row
from verdict.server.routing import Routes
from verdict.server.sweeps.tables import rollouts
from verdict.server.versions.storage import document_of
from verdict.skills.challenge import decode_challenge
from verdict.skills.challenge_files import is_statement
from verdict.skills.scoring import RolloutScorer
from verdict.wire.sweeps import Rewards, Rollout, RolloutStatus, RolloutSummary, TraceEvent

api = Routes("Rollouts")

decode_outcomes = msgspec.json.Decoder(list[Outcome]).decode


@api("GET /corpus/rollouts/{rollout_id}", "read:runs")
def read_rollout(call: Call, rollout_id: str) -> Rollout:
    row = call.one(rollouts, "rollout", id=rollout_id)
    scorer, case = scorer_of(call, row.challenge_version_id), decode_case(row.case)
    verdict = verdict_of(row, scorer)
    result = scored(verdict, scorer.plan, attrgetter("id"))
    # While it is being judged, the row holds only its outputs.
    outputs = verdict.worst_first[0].outputs or [
        Output.of(each) for each in decode_outcomes(row.outcomes)[:1] if isinstance(each, Answer)
    ]
    texts = {
        item.id: reading.text
        for item, reading in zip(scorer.plan.items, verdict.readings, strict=True)
        if reading.value is not None
    }
    return Rollout(
        *(row.id, row.episode_id, row.task_key, row.model, row.status, row.score),
        seed=row.seed,
        input=inputs_text(case.inputs),
        expected=case.expected,
        visibility="private" if case.private else "public",
        output=outputs[0].text if outputs else None,
        error="; ".join(verdict.reasons) if row.status == "failed" else None,
        rewards=Rewards(result.score, result.dimensions, result.passed) if result else None,
        judge_reasoning={name: text for name, text in texts.items() if text},
        cost=result.cost if result else None,
        judge_cost=row.judge_cost,
        started_at=row.started_at,
        completed_at=row.completed_at,
        trace=msgspec.json.decode(row.trace or "[]", type=list[TraceEvent]),
        finding_id=row.finding_id,
        statements={
            each.id: each.name or ""
            for each in scorer.plan.rubric.criteria
            if is_statement(each) and each.id in case.tags
        },
    )


def summaries(call: Call, **equal: Any) -> list[RolloutSummary]:
    columns = (rollouts.c[name] for name in ("id", "episode_id", "task_key", "model", "status", "score"))
    query = call.rows(rollouts, **equal).with_only_columns(*columns).order_by(rollouts.c.number)
    return [RolloutSummary(*row) for row in call.db.execute(query)]


def count_statuses(listed: Sequence[RolloutSummary]) -> dict[str, int]:
    return dict.fromkeys(get_args(RolloutStatus), 0) | Counter(each.status for each in listed)


def scorer_of(call: Call, challenge_version_id: str) -> RolloutScorer:
    return _scorer(document_of(call, challenge_version_id))


def verdict_of(row: Row, scorer: RolloutScorer, repeats: Sequence[Row] = ()) -> Verdict:
    """With the `repeats` that a comparison added to it."""
    outcomes: list[Outcome] = []
    for each in (row, *filter(_has_ended, repeats)):
        outcomes += (
            decode_outcomes(each.outcomes) if _has_ended(each) else [Failure(f"the rollout is {each.status}")]
        )
        outcomes += [None] * (-len(outcomes) % scorer.width)
    return scorer.verdict(outcomes)


def _has_ended(row: Row) -> bool:
    return row.status in ("completed", "failed")


@lru_cache(maxsize=64)
def _scorer(document: str) -> RolloutScorer:
    return RolloutScorer(decode_challenge(document).evaluator)
