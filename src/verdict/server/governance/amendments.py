"""Findings, with the cases that they save, and the amendments that answer them."""

import msgspec

from verdict.cases.case import Case, inputs_text
from verdict.cases.dataset import decode_case
from verdict.cases.records import BadRecord, RecordReader
from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Cursor, Row, blaming, invalid, not_found
from verdict.server.governance.tables import amendments, findings
from verdict.server.routing import BUNDLE_BODY, RUBRIC_BODY, Routes
from verdict.server.skills.catalog import find_skill
from verdict.server.sweeps.challenges import encode_case, has_input
from verdict.server.sweeps.tables import episodes, rollouts
from verdict.server.versions import shelves
from verdict.skills.bundle import MAIN, edited, thaw_skill
from verdict.wire.base import Page
from verdict.wire.credentials import require_shareable
from verdict.wire.environments import Upload
from verdict.wire.governance import Amendment, Binary, Finding, NewAmendment, NewFinding

api = Routes("Governance")


@api("POST /governance/findings", "write:runs", status=201, max_body=RUBRIC_BODY, activity="finding")
def create_finding(call: Call, data: NewFinding) -> Finding:
    """Saves a private case, which outlives its trace and stands in for the case that it came from."""
    case_id, rollout = random_id("case"), None
    if data.trace_event_id:
        rollout = _traced(call, data.trace_event_id)
        case, skill_id = (
            decode_case(rollout.case),
            call.one(episodes, "episode", id=rollout.episode_id).skill_id,
        )
        if not has_input(case, data.case_input):
            raise invalid("case_input", "it is not the traced input", "Paste the exact original input.")
    elif data.skill_id and data.expected:
        case, skill_id = _typed_case(case_id, data), find_skill(call, data.skill_id).id
    else:
        raise invalid(
            "expected" if data.skill_id else "trace_event_id",
            "give a trace event, or else `skill_id` and `expected`",
        )
    case.private = True
    if data.expected:
        case.expected = case.expected | _typed_case(case_id, data).expected
    source = rollout.id if rollout else None
    finding = Finding(
        random_id("finding"),
        case_id,
        case.id,
        skill_id,
        source,
        inputs_text(case.inputs),
        case.expected,
        data.review_note,
        call.caller.actor,
        timestamp(),
    )
    call.record(
        findings,
        finding,
        id=finding.finding_id,
        case_id=case_id,
        skill_id=skill_id,
        task_key=case.id,
        case=encode_case(case),
    )
    return finding


@api("GET /governance/findings", "read:runs")
def list_findings(call: Call, skill_id: str | None = None, cursor: Cursor = None) -> Page[Finding]:
    query = call.rows(findings, **({"skill_id": skill_id} if skill_id else {}))
    return call.page(query, cursor, lambda row: msgspec.json.decode(row.body, type=Finding))


@api("GET /governance/findings/{finding_id}", "read:runs", "write:runs")
def read_finding(call: Call, finding_id: str) -> Finding:
    return call.recorded(findings, Finding, id=finding_id)


@api("POST /governance/amendments", "write:runs", status=201, max_body=BUNDLE_BODY)
def create_amendment(call: Call, data: NewAmendment) -> Amendment:
    """Freezes the candidate. A parent's saved cases carry over."""
    skill, content = find_skill(call, data.resource_id), data.proposed_content
    if not shelves.has_upload(call, skill, data.base_version_id):
        raise invalid("base_version_id", f"it is not a version of `{skill.name}`")
    saved = _saved_cases(call, skill, data)
    changes = {
        path: each.base64 if isinstance(each, Binary) else each for path, each in content.files.items()
    }
    with blaming("proposed_content"):
        base = thaw_skill(shelves.document_of(call, data.base_version_id))
        candidate = edited(
            base, changes | ({} if content.skill_md is None else {MAIN: content.skill_md}), "the candidate"
        )
        require_shareable(candidate, "the candidate")
    if candidate.id == base.id:
        raise invalid("proposed_content", "it does not differ from the base")
    if not shelves.has_upload(call, skill, candidate.id):
        upload = Upload(skill.name, candidate.id, candidate.document, base.id, data.rationale[:2000])
        shelves.shelve(call, shelves.CATALOG, upload, skill.description, is_aside=True)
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
    # A later finding on the same case takes the earlier one's place.
    return list({row.task_key: row.case_id for row in rows}.values())


def _traced(call: Call, event_id: str) -> Row:
    rollout = call.first(rollouts, id=event_id.rpartition("_")[0].replace("trace", "rollout"))
    if rollout is None or all(
        event["trace_event_id"] != event_id for event in msgspec.json.decode(rollout.trace or "[]")
    ):
        raise not_found(
            "trace event", event_id, "Old traces are removed. Give `skill_id` and `expected` instead."
        )
    return rollout


def _typed_case(case_id: str, data: NewFinding) -> Case:
    try:
        return RecordReader().case({"id": case_id, "input": data.case_input, "expected": data.expected})
    except BadRecord as fault:
        raise invalid("case_input", str(fault)) from None
