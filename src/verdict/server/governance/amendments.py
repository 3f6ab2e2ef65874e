"""Amendments: proposed changes to a skill."""

from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Row, blaming, invalid
from verdict.server.governance.saved_cases import saved_now
from verdict.server.governance.tables import amendments, findings
from verdict.server.routing import BUNDLE_BODY, Routes
from verdict.server.skills.catalog import find_skill
from verdict.server.versions import storage
from verdict.skills.bundle import MAIN, decode_skill, edited
from verdict.wire.credentials import require_shareable
from verdict.wire.environments import Upload
from verdict.wire.governance import Amendment, Binary, NewAmendment

api = Routes("Governance")


@api("POST /governance/amendments", "write:runs", status=201, max_body=BUNDLE_BODY)
def create_amendment(call: Call, data: NewAmendment) -> Amendment:
    """Freezes the candidate. A parent's saved cases carry over."""
    skill, content = find_skill(call, data.resource_id), data.proposed_content
    if not storage.has_upload(call, skill, data.base_version_id):
        raise invalid("base_version_id", f"it is not a version of `{skill.name}`")
    saved = _saved_cases(call, skill, data)
    changes = {
        path: each.base64 if isinstance(each, Binary) else each for path, each in content.files.items()
    }
    with blaming("proposed_content"):
        base = decode_skill(storage.document_of(call, data.base_version_id))
        candidate = edited(
            base, changes | ({} if content.skill_md is None else {MAIN: content.skill_md}), "the candidate"
        )
        require_shareable(candidate, "the candidate")
    if candidate.id == base.id:
        raise invalid("proposed_content", "it does not differ from the base")
    if not storage.has_upload(call, skill, candidate.id):
        upload = Upload(skill.name, candidate.id, candidate.document, base.id, data.rationale[:2000])
        storage.add_version(call, storage.CATALOG, upload, skill.description, is_aside=True)
    amendment = Amendment(
        random_id("amendment"),
        skill.id,
        base.id,
        candidate.id,
        data.finding_id,
        data.parent_id,
        saved,
        data.rationale,
        call.caller.actor,
        timestamp(),
    )
    call.record(amendments, amendment, id=amendment.amendment_id, skill_id=skill.id)
    return amendment


@api("GET /governance/amendments/{amendment_id}", "read:runs", "write:runs")
def read_amendment(call: Call, amendment_id: str) -> Amendment:
    return call.recorded(amendments, Amendment, id=amendment_id)


def saved_findings(call: Call, amendment: Amendment) -> list[Row]:
    return [call.one(findings, "finding", case_id=case_id) for case_id in amendment.saved_case_ids]


def _saved_cases(call: Call, skill: Row, data: NewAmendment) -> list[str]:
    rows = []
    if data.parent_id:
        parent = read_amendment(call, data.parent_id)
        if parent.resource_id != skill.id:
            raise invalid("parent_id", "it amends another skill")
        rows += saved_findings(call, parent)
    if data.finding_id:
        rows.append(call.one(findings, "finding", id=data.finding_id))
        if rows[-1].skill_id != skill.id:
            raise invalid("finding_id", "it is about another skill")
        if saved_now(call, rows[-1]).finding.withdrawn:
            raise invalid("finding_id", "it was withdrawn")
    # A later finding on the same case takes the earlier one's place.
    return list({row.task_key: row.case_id for row in rows}.values())
