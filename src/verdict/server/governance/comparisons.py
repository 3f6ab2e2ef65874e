"""Registering a comparison: its pairs and its policy are fixed before any result exists."""

from verdict.cases.case import Case
from verdict.cases.dataset import decode_case
from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Row, conflict, invalid, not_found
from verdict.server.governance.amendments import read_amendment
from verdict.server.governance.contests import contest_of
from verdict.server.governance.rounds import is_running, queue_like
from verdict.server.governance.saved_cases import Saved, SavedCases
from verdict.server.governance.tables import comparisons, decisions
from verdict.server.routing import RUBRIC_BODY, Routes
from verdict.server.sweeps.challenges import challenge_of, encode_case, read_challenge
from verdict.server.sweeps.rollouts import read_rollout, summaries
from verdict.server.sweeps.sweeps import create_episode, create_sweep, release_sweeps
from verdict.server.sweeps.tables import rollouts
from verdict.wire.governance import (
    Amendment,
    Comparison,
    NewComparison,
    NewTrial,
    PairedRollouts,
    Progress,
)
from verdict.wire.lineage import policy_document
from verdict.wire.signing import full_digest
from verdict.wire.sweeps import FINISHED, NewEpisode, NewSweep, Target

ERRORS_SHOWN = 5
_EQUAL_IN_A_PAIR = {
    "case": "input and expected values",
    "model": "model",
    "seed": "seed",
    "max_tokens": "token limit",
}

api = Routes("Governance")


@api("POST /governance/comparisons", "write:runs", status=201, max_body=RUBRIC_BODY)
def register_comparison(call: Call, data: NewComparison) -> Comparison:
    """Fixes the pairs and the policy, then releases the deferred sweeps, in one transaction."""
    amendment, comparison_id = read_amendment(call, data.amendment_id), random_id("comparison")
    rows = _claim(call, data.pairs, comparison_id)
    version_id = rows[data.pairs[0].baseline_rollout_id].challenge_version_id
    cases = SavedCases(call, amendment.resource_id, version_id)
    paired: dict[str, Case] = {}
    for at, pair in enumerate(data.pairs):
        baseline, candidate = rows[pair.baseline_rollout_id], rows[pair.candidate_rollout_id]
        _require_equal_conditions(f"pairs[{at}]", amendment, version_id, baseline, candidate)
        case = _named_case(f"pairs[{at}].case_id", pair.case_id, cases, decode_case(baseline.case))
        if paired.setdefault(case.id, case) is not case:
            raise invalid(f"pairs[{at}].case_id", f"the case `{case.id}` is paired twice")
    named = {pair.case_id for pair in data.pairs}
    if unpaired := [
        each.finding.case_id for each in cases.named_by(amendment) if each.finding.case_id not in named
    ]:
        raise invalid("pairs", f"the saved case {unpaired[0]} is not paired")
    release_sweeps(call, {row.sweep for row in rows.values()})
    first = [rows[data.pairs[0].baseline_rollout_id], rows[data.pairs[0].candidate_rollout_id]]
    added = [
        _pair_anew(call, first, cases, saved) for key, saved in cases.guards.items() if key not in paired
    ]
    covers = all(key in paired and paired[key].digest == case.digest for key, case in cases.own.items())
    policy = policy_document(challenge_of(call, version_id).policy)
    comparison = Comparison(
        comparison_id,
        amendment.amendment_id,
        version_id,
        [*data.pairs, *added],
        covers,
        policy,
        full_digest(policy),
        call.caller.actor,
        timestamp(),
        cases.listed(amendment),
    )
    contest = contest_of(call, amendment, version_id)
    call.record(
        comparisons,
        comparison,
        id=comparison_id,
        amendment_id=amendment.amendment_id,
        contest=contest,
        state="open",
    )
    return comparison


@api("POST /governance/amendments/{amendment_id}/trials", "write:runs", status=201)
def start_trial(call: Call, amendment_id: str, data: NewTrial) -> Comparison:
    """Both episodes, both sweeps and the registration at once: on every case of a challenge, and every saved one."""
    amendment = read_amendment(call, amendment_id)
    version_id = read_challenge(call, data.challenge).environment_version_id
    cases = SavedCases(call, amendment.resource_id, version_id)
    case_ids = {key: key for key in cases.own} | {
        cases.case_for(each).id: each.finding.case_id for each in cases.named_by(amendment)
    }
    sides = []
    for skill_version_id in (amendment.base_version_id, amendment.candidate_version_id):
        episode_id = create_episode(call, NewEpisode(skill_version_id, version_id)).episode_id
        sweep = NewSweep(
            episode_id,
            [Target(episode_id, case_id) for case_id in case_ids.values()],
            [data.model] if data.model else None,
            defer_execution=True,
        )
        sides.append([each.rollout_id for each in create_sweep(call, sweep).rollouts])
    pairs = [PairedRollouts(*ids) for ids in zip(case_ids.values(), *sides, strict=True)]
    return register_comparison(call, NewComparison(amendment_id, pairs))


@api("GET /governance/comparisons/{comparison_id}", "read:runs", "write:runs")
def read_progress(call: Call, comparison_id: str) -> Progress:
    call.one(comparisons, "comparison", id=comparison_id)
    has_more_to_come = is_running(call, [comparison_id])
    listed, decision = (
        summaries(call, comparison_id=comparison_id),
        call.first(decisions, comparison_id=comparison_id),
    )
    scored = {(each.episode_id, each.task_key) for each in listed if each.status == "completed"}
    failed = [
        each for each in listed if each.status == "failed" and (each.episode_id, each.task_key) not in scored
    ][:ERRORS_SHOWN]
    finished = sum(each.status in FINISHED for each in listed)
    return Progress(
        comparison_id,
        finished,
        max(len(listed), finished + has_more_to_come),
        decision.id if decision else None,
        {each.task_key: read_rollout(call, each.rollout_id).error or "" for each in failed},
    )


def _claim(call: Call, pairs: list[PairedRollouts], comparison_id: str) -> dict[str, Row]:
    """One statement, so that no worker can start a rollout between the check and the claim."""
    ids = [each for pair in pairs for each in (pair.baseline_rollout_id, pair.candidate_rollout_id)]
    if len(set(ids)) < len(ids):
        raise invalid("pairs", "a rollout is named twice")
    is_free = (
        rollouts.c.workspace == call.workspace,
        rollouts.c.status == "queued",
        rollouts.c.comparison_id.is_(None),
    )
    claim = (
        rollouts.update()
        .where(rollouts.c.id.in_(ids), *is_free)
        .values(comparison_id=comparison_id)
        .returning(rollouts)
    )
    rows = {row.id: row for row in call.db.execute(claim)}
    if lost := next((each for each in ids if each not in rows), None):
        if (row := call.first(rollouts, id=lost)) is None:
            raise not_found("rollout", lost)
        state = "is already paired" if row.comparison_id else f"is already {row.status}"
        raise conflict(
            "rollout_not_free",
            f"{lost} {state}",
            "Register before anything runs: make new sweeps with `defer_execution`.",
        )
    return rows


def _require_equal_conditions(
    field: str, amendment: Amendment, version_id: str, baseline: Row, candidate: Row
) -> None:
    if baseline.skill_version_id != amendment.base_version_id:
        raise invalid(f"{field}.baseline_rollout_id", "it does not run the amendment's base")
    if candidate.skill_version_id != amendment.candidate_version_id:
        raise invalid(f"{field}.candidate_rollout_id", "it does not run the amendment's candidate")
    if {baseline.challenge_version_id, candidate.challenge_version_id} != {version_id}:
        raise invalid(field, "every rollout must be on the same challenge version (environment_version_id)")
    for column, what in _EQUAL_IN_A_PAIR.items():
        if getattr(baseline, column) != getattr(candidate, column):
            raise invalid(field, f"the two rollouts differ in their {what}")


def _named_case(field: str, case_id: str, cases: SavedCases, ran: Case) -> Case:
    if (case := cases.case_under(case_id)) is None:
        raise invalid(
            field, "it is neither a key of the challenge, nor the id of a saved case that still stands"
        )
    if (ran.id, ran.digest) != (case.id, case.digest):
        raise invalid(
            field,
            "the rollouts do not run this case",
            "A target needs the case's task_key and its exact input.",
        )
    if ran.expected != case.expected:
        raise invalid(
            field, "a finding has changed its expected values since the sweep was made", "Make new sweeps."
        )
    return ran


def _pair_anew(call: Call, like: list[Row], cases: SavedCases, saved: Saved) -> PairedRollouts:
    """A saved case guards every comparison, whether or not its author names it."""
    case = cases.case_for(saved)
    columns = {"task_key": case.id, "case": encode_case(case), "finding_id": saved.finding.finding_id}
    return PairedRollouts(saved.finding.case_id, *queue_like(call, [(row, columns) for row in like]))
