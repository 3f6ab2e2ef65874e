"""Findings, amendments, comparisons, decisions and releases."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from verdict.comparison.decision import Decision
from verdict.wire.base import Id, Note, RequestBody
from verdict.wire.signing import Package
from verdict.wire.sweeps import MAX_ROLLOUTS

Reason = Annotated[str, Meta(min_length=1, max_length=4000)]
Expected = dict[str, str | bool | int | float]


class NewFinding(RequestBody):
    """From a trace, or, for a failure seen in production, from `skill_id` and `expected`."""

    case_input: Annotated[str, Meta(min_length=1)]
    review_note: Reason
    trace_event_id: Id | None = None
    skill_id: Id | None = None
    expected: Expected | None = None
    challenge: Id | None = None
    """For a failure in production. Without it, the case belongs to every challenge that reads its expected values."""
    new_values: bool = False
    """Says that a value which is close to one of the challenge's is no typo."""


class Finding(Struct):
    finding_id: str
    case_id: str
    task_key: str
    skill_id: str
    rollout_id: str | None
    case_input: str
    expected: dict[str, Any]
    review_note: str
    actor: str
    created_at: str
    challenge: str | None = None


class Correction(RequestBody):
    expected: Expected
    note: Reason
    new_values: bool = False


class Withdrawal(RequestBody):
    note: Reason


class Revision(Struct):
    expected: dict[str, Any] | None
    """None for a withdrawal."""
    note: str
    actor: str
    at: str


class FindingNow(Finding):
    """With its corrections applied."""

    changes: dict[str, Any] = field(default_factory=dict)
    """The expected values that the reviewer changed or added. Only these override the challenge's."""
    withdrawn: bool = False
    revisions: list[Revision] = field(default_factory=list)


class Binary(RequestBody):
    base64: bytes


class ProposedContent(RequestBody):
    skill_md: str | None = None
    files: dict[str, str | Binary | None] = field(default_factory=dict)
    """By path. Null removes a file."""


class NewAmendment(RequestBody):
    resource_id: Id
    base_version_id: Id
    proposed_content: ProposedContent
    rationale: Reason
    resource_type: Literal["skill"] = "skill"
    finding_id: Id | None = None
    parent_id: Id | None = None


class Amendment(Struct):
    amendment_id: str
    resource_id: str
    base_version_id: str
    candidate_version_id: str
    finding_id: str | None
    parent_id: str | None
    saved_case_ids: list[str]
    """Its finding's, and its ancestors'. A comparison must pair each."""
    rationale: str
    actor: str
    created_at: str


class PairedRollouts(RequestBody):
    case_id: Id
    baseline_rollout_id: Id
    candidate_rollout_id: Id


class NewComparison(RequestBody):
    amendment_id: Id
    pairs: Annotated[list[PairedRollouts], Meta(min_length=1, max_length=MAX_ROLLOUTS)]


class NewTrial(RequestBody):
    challenge: Id
    model: Id | None = None


class SavedCase(Struct):
    finding_id: str
    task_key: str
    expected: dict[str, Any]


class Comparison(Struct):
    """As it was registered, before any result existed."""

    comparison_id: str
    amendment_id: str
    environment_version_id: str
    pairs: list[PairedRollouts]
    covers_challenge: bool
    policy: dict[str, Any]
    policy_digest: str
    actor: str
    registered_at: str
    saved_cases: list[SavedCase] = field(default_factory=list)


class Progress(Struct):
    comparison_id: str
    finished: int
    of: int
    """It grows with each round, and stays above `finished` until the last has ended."""
    decision_id: str | None
    errors: dict[str, str] = {}
    """By task key, why some of the failed rollouts failed."""


class NewApproval(RequestBody):
    note: Reason


class Approval(Struct):
    actor: str
    note: str
    at: str


class DecisionRecord(Struct):
    decision_id: str
    comparison_id: str
    amendment_id: str
    skill_id: str
    result: Decision
    policy: dict[str, Any]
    policy_digest: str
    evidence_digest: str
    comparisons_for_amendment: int
    """So that a reader sees how many tries it took."""
    approval: Approval | None = None


class NewRelease(RequestBody):
    decision_id: Id
    previous_release_id: Id | None
    action: Literal["promote", "rollback"]
    note: Note | None = None


class Release(Struct):
    release_id: str
    package: Package


class SigningKey(Struct):
    public_key: str
    since: str
    algorithm: str = "Ed25519"


class SigningKeys(Struct):
    keys: list[SigningKey]
