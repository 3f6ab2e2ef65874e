"""Signed releases and their lineage. A release authorises a version; only a promotion moves a pointer."""

import msgspec

from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Cursor, Row, conflict
from verdict.server.governance.amendments import saved_findings
from verdict.server.governance.contests import require_still_stands
from verdict.server.governance.decisions import decision_record
from verdict.server.governance.tables import amendments, comparisons, decisions, releases, signing_keys
from verdict.server.routing import Routes, public_limit
from verdict.server.skills.catalog import find_skill
from verdict.server.versions.storage import document_of
from verdict.wire.base import Page
from verdict.wire.governance import Amendment, DecisionRecord, NewRelease, Release, SigningKey, SigningKeys
from verdict.wire.lineage import FORMAT, Lineage, Trial, sealed_digest
from verdict.wire.signing import Package, sign

api = Routes("Releases")


@api("POST /governance/releases", "release", activity="release")
def create_release(call: Call, data: NewRelease) -> Release:
    """409 unless `previous_release_id` is the skill's current release."""
    decision = decision_record(call, data.decision_id)
    amendment = call.recorded(amendments, Amendment, id=decision.amendment_id)
    current = call.first(releases, skill_id=decision.skill_id)
    if data.previous_release_id != (current.id if current else None):
        now = current.id if current else None
        raise conflict(
            "release_conflict",
            f"previous_release_id: the current release is {now or 'none'}",
            current_release_id=now,
        )
    version_id = (_promoted if data.action == "promote" else _restored)(call, decision, amendment, current)
    manifest = {
        "format": FORMAT,
        "release_id": (release_id := random_id("release")),
        "action": data.action,
        "workspace": call.workspace,
        "skill_id": decision.skill_id,
        "skill": find_skill(call, decision.skill_id).name,
        "version_id": version_id,
        "amendment_id": amendment.amendment_id,
        "decision_id": decision.decision_id,
        "decision": decision.result.decision,
        "approval": msgspec.to_builtins(decision.approval),
        "policy_digest": decision.policy_digest,
        "evidence_digest": decision.evidence_digest,
        "previous_release_id": data.previous_release_id,
        "previous_release_digest": _release(current).package.manifest_digest if current else None,
        "note": data.note,
        "actor": call.caller.actor,
        "at": timestamp(),
    }
    package = sign(manifest, call.site.signing_key)
    columns = {
        name: manifest[name] for name in ("skill_id", "amendment_id", "decision_id", "action", "version_id")
    }
    call.record(
        releases, package, id=release_id, replaced_id=current.version_id if current else "", **columns
    )
    return Release(release_id, package)


@api("GET /governance/releases", "read:runs", "release")
def list_releases(call: Call, skill: str | None = None, cursor: Cursor = None) -> Page[Release]:
    return call.page(
        call.rows(releases, **({"skill_id": find_skill(call, skill).id} if skill else {})), cursor, _release
    )


@api("GET /governance/amendments/{amendment_id}/export", "read:runs")
def export_lineage(call: Call, amendment_id: str) -> Lineage:
    """From finding to release, sealed. It holds the private cases and their outputs."""
    row = call.one(amendments, "amendment", id=amendment_id)
    amendment = msgspec.json.decode(row.body, type=Amendment)
    trials = [_trial(call, each) for each in call.all(comparisons, amendment_id=amendment_id)]
    version_ids = {
        amendment.base_version_id,
        amendment.candidate_version_id,
        *(each.comparison["environment_version_id"] for each in trials),
    }
    lineage = Lineage(
        FORMAT,
        msgspec.json.decode(row.body),
        [msgspec.json.decode(each.body) for each in saved_findings(call, amendment)],
        {version_id: document_of(call, version_id) for version_id in sorted(version_ids)},
        trials,
        [_release(each).package for each in call.all(releases, amendment_id=amendment_id)],
    )
    seal = {
        "format": FORMAT,
        "action": "export",
        "amendment_id": amendment_id,
        "actor": call.caller.actor,
        "at": timestamp(),
    }
    lineage.seal = sign(
        seal | {"lineage_digest": sealed_digest(msgspec.structs.asdict(lineage))}, call.site.signing_key
    )
    return lineage


@api("GET /governance/keys", public=public_limit)
def list_signing_keys(call: Call) -> SigningKeys:
    """Newest first."""
    return SigningKeys([SigningKey(row.public_key, row.since) for row in call.all(signing_keys)][::-1])


def _promoted(call: Call, decision: DecisionRecord, amendment: Amendment, current: Row | None) -> str:
    outcome = decision.result.decision
    if outcome == "reject":
        raise conflict("not_promotable", "A rejected change can never be released")
    if outcome == "manual_review" and decision.approval is None:
        hint = f"An admin can accept it: verdict release approve {decision.decision_id} --note WHY"
        raise conflict(
            "not_promotable", f"The decision asks for review: {', '.join(decision.result.reasons)}", hint
        )
    if call.first(releases, decision_id=decision.decision_id):
        raise conflict("release_conflict", "This decision has been released before, and promotes only once")
    if current and current.version_id != amendment.base_version_id:
        message = f"The decision's base is {amendment.base_version_id}, and the current release runs {current.version_id}"
        raise conflict("release_conflict", message, "Test the change against what is released.")
    require_still_stands(call, decision, amendment)
    return amendment.candidate_version_id


def _restored(call: Call, decision: DecisionRecord, amendment: Amendment, current: Row | None) -> str:
    """A decision whose candidate is running is undone. Any other's candidate is brought back."""
    if current is None or not call.first(releases, decision_id=decision.decision_id, action="promote"):
        raise conflict(
            "release_conflict", "This decision was never released, so there is nothing to roll back to"
        )
    if current.version_id == amendment.candidate_version_id:
        return amendment.base_version_id
    if current.decision_id == decision.decision_id:
        hint = "To bring its candidate back, test it again and release the new decision."
        raise conflict("release_conflict", "This decision has been rolled back already", hint)
    return amendment.candidate_version_id


def _trial(call: Call, comparison: Row) -> Trial:
    registered = msgspec.json.decode(comparison.body)
    if (row := call.first(decisions, comparison_id=comparison.id)) is None:
        return Trial(registered, [], None, None)
    decision = msgspec.json.decode(row.body) | {
        "approval": msgspec.to_builtins(decision_record(call, row.id).approval)
    }
    return Trial(registered, **msgspec.json.decode(row.evidence), decision=decision)


def _release(row: Row) -> Release:
    return Release(row.id, msgspec.json.decode(row.body, type=Package))
