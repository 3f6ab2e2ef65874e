"""Hosted challenges. Their cases stay within the workspace."""

import msgspec
import sqlalchemy as sa

from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import decode_case
from verdict.cases.inputs import inputs_text
from verdict.cases.reading import collect_cases
from verdict.rubrics.plan import Plan
from verdict.rubrics.versions import decode_rubric
from verdict.server.calls import Call, Cursor, Row, blaming, invalid, not_found
from verdict.server.routing import BUNDLE_BODY, Routes
from verdict.server.sweeps.allowance import require_allowed_evaluator
from verdict.server.sweeps.tables import challenge_cases
from verdict.server.versions import storage
from verdict.server.versions.tables import subjects, uploads
from verdict.skills.challenge import Challenge, decode_challenge, freeze_challenge
from verdict.wire.base import Page
from verdict.wire.credentials import require_no_credential
from verdict.wire.environments import Upload
from verdict.wire.sweeps import ChallengeCase, ChallengeInfo, NewChallenge

api = Routes("Challenges")


@api("POST /challenges", "write:runs", status=201, max_body=BUNDLE_BODY)
def push_challenge(call: Call, data: NewChallenge) -> ChallengeInfo:
    if data.conditions.command or not data.conditions.model:
        raise invalid(
            "conditions.command", "the server runs models, never a command", "Give the challenge a `model`."
        )
    with blaming("evaluator"):
        evaluator = decode_rubric(data.evaluator, "it").rubric
        require_no_credential(data.evaluator, "it")
    with blaming("cases"):
        plans = [Plan(evaluator)]
        dataset = collect_cases(data.cases, CaseChecker(plans, labels_are_answers=True, named_by=plans))
    with blaming("evaluator"):
        challenge = freeze_challenge(data.conditions, evaluator, dataset.digest)
        require_allowed_evaluator(evaluator)
    if not call.first(challenge_cases, version_id=challenge.id):
        rows = [
            {
                "workspace": call.workspace,
                "version_id": challenge.id,
                "task_key": case.id,
                "body": encode_case(case),
            }
            for case in dataset
        ]
        if any(len(row["task_key"]) > 200 for row in rows):
            raise invalid("cases", "an id may have at most 200 characters")
        call.db.execute(challenge_cases.insert(), rows)
    return _info(
        call,
        storage.add_version(
            call, storage.CHALLENGES, Upload(data.name, challenge.id, challenge.document), data.description
        ),
    )


@api("GET /challenges", "read:runs")
def list_challenges(call: Call, cursor: Cursor = None) -> Page[ChallengeInfo]:
    return call.page(call.rows(subjects, namespace=storage.CHALLENGES), cursor, lambda row: _info(call, row))


@api("GET /challenges/{challenge}", "read:runs", "write:runs")
def read_challenge(call: Call, challenge: str) -> ChallengeInfo:
    """Its latest version, by its name or its id."""
    return _info(call, storage.find_subject(call, storage.CHALLENGES, challenge, "challenge"))


@api("GET /challenges/{challenge}/cases", "read:runs")
def list_challenge_cases(call: Call, challenge: str, cursor: Cursor = None) -> Page[ChallengeCase]:
    def listed(row: Row) -> ChallengeCase:
        case = decode_case(row.body)
        return ChallengeCase(case.id, inputs_text(case.inputs), "private" if case.private else "public")

    return call.page(
        call.rows(challenge_cases, version_id=read_challenge(call, challenge).environment_version_id),
        cursor,
        listed,
    )


def subject_holding(call: Call, version_id: str, kind: str) -> Row:
    """The skill or challenge that a version belongs to: the catalog's before any project's."""
    query = (
        call.rows(subjects, kind=kind)
        .join(uploads)
        .where(uploads.c.workspace == call.workspace, uploads.c.version_id == version_id)
    )
    if (
        row := call.db.execute(query.order_by(subjects.c.namespace, uploads.c.number.desc()).limit(1)).first()
    ) is None:
        raise not_found(f"{kind} version", version_id)
    return row


def challenge_of(call: Call, version_id: str) -> Challenge:
    return decode_challenge(storage.document_of(call, version_id))


def cases_of(call: Call, version_id: str) -> dict[str, Case]:
    return {row.task_key: decode_case(row.body) for row in call.all(challenge_cases, version_id=version_id)}


def encode_case(case: Case) -> str:
    return msgspec.json.encode(case).decode()


def has_input(case: Case, text: str) -> bool:
    """Pasting changes line ends and outer spaces, and no more than that is forgiven."""
    ours, theirs = (each.replace("\r\n", "\n").strip() for each in (inputs_text(case.inputs), text))
    return ours == theirs


def _info(call: Call, subject: Row) -> ChallengeInfo:
    version_id = storage.find_upload(call, subject, "latest").version_id
    size = (
        call.db.scalar(call.rows(challenge_cases, version_id=version_id).with_only_columns(sa.func.count()))
        or 0
    )
    return ChallengeInfo(
        subject.id,
        subject.name,
        subject.description,
        version_id,
        challenge_of(call, version_id).conditions,
        size,
    )
