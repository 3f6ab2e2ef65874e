"""Deciding a registered comparison, and approving a decision that asks for review."""

import math
from typing import Any

import msgspec
from msgspec.structs import replace

from verdict.cases.dataset import decode_case
from verdict.cases.inputs import inputs_text
from verdict.comparison.decision import Decision, decide
from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Row, conflict
from verdict.server.governance.amendments import saved_findings
from verdict.server.governance.contests import is_decidable, tries_up_to
from verdict.server.governance.rounds import compared, is_running
from verdict.server.governance.tables import amendments, approvals, comparisons, decisions
from verdict.server.routing import Routes
from verdict.server.sweeps.tables import rollouts
from verdict.wire.governance import Amendment, Approval, Comparison, DecisionRecord, NewApproval
from verdict.wire.lineage import evidence_digest, policy_from

api = Routes("Governance")


@api("POST /governance/comparisons/{comparison_id}/decision", "write:runs")
def request_decision(call: Call, comparison_id: str) -> DecisionRecord:
    """409 while rollouts are unfinished. Asking again gives the same decision."""
    row = call.one(comparisons, "comparison", id=comparison_id)
    # Earlier tries are decided first, so that leaving a bad one undecided does not hide it.
    earlier_not_promoted = False
    for each in tries_up_to(call, row):
        decision = call.first(decisions, comparison_id=each.id)
        if decision or each.id == row.id or is_decidable(each):
            record = decision_record(call, (decision or _decide(call, each, earlier_not_promoted)).id)
            earlier_not_promoted |= _counts_against(record.result)
        was_cancelled = each.state == "cancelled" or call.first(
            rollouts, comparison_id=each.id, status="cancelled"
        )
        earlier_not_promoted |= bool(
            was_cancelled and call.first(rollouts, comparison_id=each.id, was_started=True)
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


def _counts_against(earlier: Decision) -> bool:
    """A noisy agent that was tried until it showed a gain would show one in the end."""
    found_no_gain = {"improvement_not_significant", "score_improvement_below_threshold"} & set(
        earlier.reasons
    )
    was_whole = not {"evidence_incomplete", "challenge_not_covered"} & set(earlier.reasons)
    return earlier.decision == "reject" or bool(
        found_no_gain and was_whole and earlier.figures.steady is False
    )


def _decide(call: Call, row: Row, earlier_not_promoted: bool) -> Row:
    comparison = msgspec.json.decode(row.body, type=Comparison)
    if not is_decidable(row):
        why = f"{row.id} was registered under the policy's version {comparison.policy['version']}, which no longer decides"
        raise conflict("policy_replaced", why, "Test the change again.")
    if is_running(call, [row.id]):
        raise conflict(
            "rollouts_unfinished", f"The rollouts of {row.id} are unfinished", "Ask again when they are."
        )
    ran = call.all(rollouts, comparison_id=row.id)
    amendment_row = call.one(amendments, "amendment", id=comparison.amendment_id)
    amendment = msgspec.json.decode(amendment_row.body, type=Amendment)
    found = saved_findings(call, amendment)
    costs = [each.judge_cost for each in ran if each.status == "completed"]
    saved = {each.finding_id: each.task_key for each in comparison.saved_cases}
    evidence = replace(
        compared(call, row)[1],
        judge_cost=None if None in costs else round(math.fsum(costs), 12),
        covers_challenge=comparison.covers_challenge,
        earlier_not_promoted=earlier_not_promoted,
        saved_case=saved.pop(amendment.finding_id or "", None),
        other_saved_cases=sorted(saved.values()),
    )
    exhibits = list(map(_exhibit, ran))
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
        "extends",
        "repeat",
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
