"""Deciding a registered comparison, and approving a decision that asks for review."""

import math
from typing import Any

import msgspec

from verdict.cases.case import inputs_text
from verdict.cases.dataset import decode_case
from verdict.comparison.decision import Evidence, Pair, decide, scored
from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Row, conflict
from verdict.server.governance.amendments import saved_findings
from verdict.server.governance.tables import amendments, approvals, comparisons, decisions
from verdict.server.routing import Routes
from verdict.server.sweeps.rollouts import scorer_of, verdict_of
from verdict.server.sweeps.side_by_side import review_of
from verdict.server.sweeps.tables import rollouts
from verdict.wire.governance import Amendment, Approval, Comparison, DecisionRecord, NewApproval
from verdict.wire.lineage import evidence_digest, policy_from
from verdict.wire.sweeps import FINISHED

api = Routes("Governance")


@api("POST /governance/comparisons/{comparison_id}/decision", "write:runs")
def request_decision(call: Call, comparison_id: str) -> DecisionRecord:
    """409 while rollouts are unfinished. Asking again gives the same decision."""
    row = call.one(comparisons, "comparison", id=comparison_id)
    # Earlier tries are decided first, so that leaving a bad one undecided does not hide it.
    earlier_not_promoted = False
    for each in call.all(comparisons, comparisons.c.number <= row.number, contest=row.contest):
        decision = call.first(decisions, comparison_id=each.id) or _decide(call, each, earlier_not_promoted)
        record = decision_record(call, decision.id)
        was_abandoned = call.first(rollouts, comparison_id=each.id, status="cancelled") and call.first(
            rollouts, comparison_id=each.id, was_started=True
        )
        earlier_not_promoted = (
            earlier_not_promoted or record.result.decision == "reject" or bool(was_abandoned)
        )
    return record


@api("GET /governance/decisions/{decision_id}", "read:runs", "write:runs", "release")
def read_decision(call: Call, decision_id: str) -> DecisionRecord:
    return decision_record(call, decision_id)


@api("POST /governance/decisions/{decision_id}/approval", "admin")
def approve(call: Call, decision_id: str, data: NewApproval) -> DecisionRecord:
    """Accepts a `manual_review`. The release shows who did, and why."""
    decision = decision_record(call, decision_id)
    if decision.result.decision != "manual_review":
        raise conflict(
            "not_reviewable",
            f"The decision is `{decision.result.decision}`, and only `manual_review` can be approved",
        )
    if not decision.result.figures.pairs:
        hint = "Mend what made the rollouts fail, and test again."
        raise conflict(
            "not_reviewable", "No case was scored on both sides, so there is nothing to review", hint
        )
    if decision.approval is None:
        decision.approval = Approval(call.caller.actor, data.note, timestamp())
        call.record(approvals, decision.approval, decision_id=decision_id)
    return decision


def decision_record(call: Call, decision_id: str) -> DecisionRecord:
    decision = call.recorded(decisions, DecisionRecord, id=decision_id)
    if approval := call.first(approvals, decision_id=decision_id):
        decision.approval = msgspec.json.decode(approval.body, type=Approval)
    return decision


def _decide(call: Call, row: Row, earlier_not_promoted: bool) -> Row:
    comparison = msgspec.json.decode(row.body, type=Comparison)
    ran = {each.id: each for each in call.all(rollouts, comparison_id=row.id)}
    if unfinished := sum(each.status not in FINISHED for each in ran.values()):
        raise conflict(
            "rollouts_unfinished",
            f"{unfinished:,} of the {len(ran):,} rollouts of {row.id} are unfinished",
            "Ask again when they are.",
        )
    scorer = scorer_of(call, comparison.environment_version_id)
    scores = {rollout_id: scored(verdict_of(each, scorer), scorer.plan) for rollout_id, each in ran.items()}
    amendment_row = call.one(amendments, "amendment", id=comparison.amendment_id)
    amendment = msgspec.json.decode(amendment_row.body, type=Amendment)
    found = saved_findings(call, amendment)
    costs = [each.judge_cost for each in ran.values() if each.status == "completed"]
    baseline = [ran[pair.baseline_rollout_id] for pair in comparison.pairs]
    candidate = [ran[pair.candidate_rollout_id] for pair in comparison.pairs]
    evidence = Evidence(
        [
            Pair(pair.case_id, scores[pair.baseline_rollout_id], scores[pair.candidate_rollout_id])
            for pair in comparison.pairs
        ],
        None if None in costs else round(math.fsum(costs), 12),
        comparison.covers_challenge,
        earlier_not_promoted,
        next((each.case_id for each in found if each.id == amendment.finding_id), None),
        [each.why for each in review_of(call, baseline, candidate).diff.unchecked],
    )
    exhibits = [_exhibit(each) for each in ran.values()]
    bodies = (
        msgspec.Raw(amendment_row.body),
        [msgspec.Raw(each.body) for each in found],
        msgspec.Raw(row.body),
    )
    decision = DecisionRecord(
        *(random_id("decision"), row.id, amendment.amendment_id, amendment.resource_id),
        result=decide(evidence, policy_from(comparison.policy)),
        policy=comparison.policy,
        policy_digest=comparison.policy_digest,
        evidence_digest=evidence_digest(*bodies, exhibits, evidence),
        comparisons_for_amendment=len(call.all(comparisons, amendment_id=amendment.amendment_id)),
    )
    digested = msgspec.json.encode({"rollouts": exhibits, "evidence": evidence}).decode()
    return call.record(decisions, decision, id=decision.decision_id, comparison_id=row.id, evidence=digested)


def _exhibit(row: Row) -> dict[str, Any]:
    """What an audit needs of a rollout."""
    case = decode_case(row.case)
    columns = (
        "task_key",
        "skill_version_id",
        "model",
        "seed",
        "max_tokens",
        "status",
        "score",
        "started_at",
        "completed_at",
    )
    content = {
        "input": inputs_text(case.inputs),
        "expected": case.expected,
        "outcomes": msgspec.Raw(row.outcomes),
    }
    return {"rollout_id": row.id, **{name: getattr(row, name) for name in columns}, **content}
