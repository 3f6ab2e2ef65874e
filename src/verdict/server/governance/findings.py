"""Findings: saving a failure as a case, correcting it, and withdrawing it."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches

import msgspec

from verdict.cases.case import Case
from verdict.cases.dataset import decode_case
from verdict.cases.inputs import inputs_text
from verdict.cases.records import BadRecord, RecordReader
from verdict.core.errors import suggest
from verdict.core.ids import random_id, timestamp
from verdict.core.text import quoted
from verdict.rubrics.measures import fold
from verdict.rubrics.readings import Value
from verdict.server.calls import Call, Cursor, Row, invalid, not_found
from verdict.server.governance.saved_cases import expected_values, saved_now
from verdict.server.governance.tables import findings, revisions
from verdict.server.routing import RUBRIC_BODY, Routes
from verdict.server.skills.catalog import find_skill
from verdict.server.sweeps.challenges import cases_of, encode_case, has_input, read_challenge
from verdict.server.sweeps.tables import episodes, rollouts
from verdict.server.versions.storage import CHALLENGES
from verdict.server.versions.tables import subjects
from verdict.wire.base import Page
from verdict.wire.governance import Correction, Finding, FindingNow, NewFinding, Revision, Withdrawal

api = Routes("Governance")


@api("POST /governance/findings", "write:runs", status=201, max_body=RUBRIC_BODY, activity="finding")
def create_finding(call: Call, data: NewFinding) -> FindingNow:
    """Saves a private case, which outlives its trace and runs in every later comparison on its challenge."""
    case_id, rollout = random_id("case"), None
    challenge = data.challenge and read_challenge(call, data.challenge).name
    if data.trace_event_id:
        rollout = _traced(call, data.trace_event_id)
        case, episode = decode_case(rollout.case), call.one(episodes, "episode", id=rollout.episode_id)
        if not has_input(case, data.case_input):
            raise invalid("case_input", "it is not the traced input", "Paste the exact original input.")
        if challenge not in (None, episode.challenge):
            raise invalid("challenge", f"the trace is from `{episode.challenge}`", "Leave it out.")
        skill_id, challenge = episode.skill_id, episode.challenge
    elif data.skill_id and data.expected:
        case, skill_id = (
            _typed_case(case_id, data.case_input, data.expected),
            find_skill(call, data.skill_id).id,
        )
    else:
        raise invalid(
            "expected" if data.skill_id else "trace_event_id",
            "give a trace event, or else `skill_id` and `expected`",
        )
    typed = _typed_case(case_id, data.case_input, data.expected).expected
    if not (typed or rollout):
        raise invalid("expected", "a case from production needs a value")
    _require_readable(call, challenge, typed, are_new_values=data.new_values)
    case.private, case.expected = True, case.expected | typed
    finding = Finding(
        random_id("finding"),
        case_id,
        case.id,
        skill_id,
        rollout.id if rollout else None,
        inputs_text(case.inputs),
        case.expected,
        data.review_note,
        call.caller.actor,
        timestamp(),
        challenge,
    )
    columns = {"case_id": case_id, "skill_id": skill_id, "task_key": case.id, "case": encode_case(case)}
    return saved_now(call, call.record(findings, finding, id=finding.finding_id, **columns)).finding


@api("GET /governance/findings", "read:runs")
def list_findings(call: Call, skill_id: str | None = None, cursor: Cursor = None) -> Page[FindingNow]:
    query = call.rows(findings, **({"skill_id": skill_id} if skill_id else {}))
    return call.page(query, cursor, lambda row: saved_now(call, row).finding)


@api("GET /governance/findings/{finding_id}", "read:runs", "write:runs")
def read_finding(call: Call, finding_id: str) -> FindingNow:
    return saved_now(call, call.one(findings, "finding", id=finding_id)).finding


@api("POST /governance/findings/{finding_id}/correction", "write:runs", max_body=RUBRIC_BODY)
def correct_finding(call: Call, finding_id: str, data: Correction) -> FindingNow:
    """These values replace all that were typed before. A withdrawn finding stands again."""
    finding = read_finding(call, finding_id)
    typed = _typed_case(finding.case_id, finding.case_input, data.expected).expected
    if not (typed or finding.rollout_id):
        raise invalid("expected", "a case from production needs a value", "To drop the case, withdraw it.")
    _require_readable(call, finding.challenge, typed, are_new_values=data.new_values)
    return _revise(call, finding_id, typed, data.note)


@api("POST /governance/findings/{finding_id}/withdrawal", "write:runs")
def withdraw_finding(call: Call, finding_id: str, data: Withdrawal) -> FindingNow:
    """Its case runs in no later comparison. Those that it has run in stay as they are."""
    finding = read_finding(call, finding_id)
    return finding if finding.withdrawn else _revise(call, finding_id, None, data.note)


def _revise(call: Call, finding_id: str, expected: dict[str, Value] | None, note: str) -> FindingNow:
    call.record(revisions, Revision(expected, note, call.caller.actor, timestamp()), finding_id=finding_id)
    return read_finding(call, finding_id)


def _require_readable(
    call: Call, challenge: str | None, typed: Mapping[str, Value], *, are_new_values: bool
) -> None:
    """Against its challenge, or with none named, against those that read all its names."""
    names = [challenge] if challenge else [row.name for row in call.all(subjects, namespace=CHALLENGES)]
    versions = [read_challenge(call, name).environment_version_id for name in names] if typed else []
    read = [expected_values(call, each, cases_of(call, each).values()) for each in versions]
    fitting = [each for each in read if typed.keys() <= each.keys()]
    if read and not fitting:
        nearest = max(read, key=lambda each: len(typed.keys() & each.keys()))
        name = next(name for name in typed if name not in nearest)
        raise invalid(
            "expected", f"the challenge reads no value named {quoted(name)}", suggest(name, nearest)
        )
    for name, value in typed.items():
        if not are_new_values and (
            meant := _misspelt(value, [known for each in fitting for known in each[name]])
        ):
            hint = "If it is a new value, save it with `new_values`."
            raise invalid(f"expected.{name}", f"{quoted(value)} looks like a typo for {quoted(meant)}", hint)


def _misspelt(value: Value, known: Sequence[Value]) -> str | None:
    """Only words can be misspelt. One number or id is always close to another."""
    words = {fold(each) for each in known}
    if fold(value) in words or not isinstance(value, str) or any(map(str.isdigit, value)) or len(value) > 40:
        return None
    return next(iter(get_close_matches(fold(value), words, n=1, cutoff=0.66)), None)


def _traced(call: Call, event_id: str) -> Row:
    rollout = call.first(rollouts, id=event_id.rpartition("_")[0].replace("trace", "rollout"))
    if rollout is None or all(
        event["trace_event_id"] != event_id for event in msgspec.json.decode(rollout.trace or "[]")
    ):
        raise not_found(
            "trace event", event_id, "Old traces are removed. Give `skill_id` and `expected` instead."
        )
    return rollout


def _typed_case(case_id: str, text: str, expected: Mapping[str, object] | None) -> Case:
    try:
        return RecordReader().case({"id": case_id, "input": text, "expected": expected})
    except BadRecord as fault:
        raise invalid("case_input", str(fault)) from None
