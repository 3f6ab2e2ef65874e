"""Skills in the catalog, challenges, episodes, sweeps and rollouts."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from verdict.skills.challenge import Conditions, Seed, TokenLimit
from verdict.wire.base import Id, Name, Note, RequestBody, VersionId

MAX_ROLLOUTS = 10_000
"""In one sweep, and so the most cases that a hosted challenge may have."""

RolloutStatus = Literal["queued", "claimed", "running", "verifying", "completed", "failed", "cancelled"]
FINISHED: tuple[RolloutStatus, ...] = ("completed", "failed", "cancelled")
UNFINISHED: tuple[RolloutStatus, ...] = ("queued", "claimed", "running", "verifying")


class NewSkillVersion(RequestBody):
    version_id: VersionId
    document: str
    parent_id: VersionId | None = None
    note: Note | None = None


class SkillInfo(Struct):
    skill_id: str
    name: str
    description: str
    version_id: str
    """The latest that was published."""
    released_version_id: str | None = None
    release_id: str | None = None


class NewChallenge(RequestBody):
    name: Name
    conditions: Conditions
    evaluator: str
    """The rubric's canonical text."""
    cases: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=MAX_ROLLOUTS)]
    description: Note = ""


class ChallengeCase(Struct):
    task_key: str
    input: str
    visibility: Literal["public", "private"]


class ChallengeInfo(Struct):
    challenge_id: str
    name: str
    description: str
    environment_version_id: str
    conditions: Conditions
    case_count: int


class NewEpisode(RequestBody):
    skill_version_id: Id
    environment_version_id: Id
    start: bool = False


class RolloutSummary(Struct):
    rollout_id: str
    episode_id: str
    task_key: str
    model: str
    status: RolloutStatus
    score: float | None


class Episode(Struct):
    episode_id: str
    skill_id: str
    skill: str
    skill_version_id: str
    challenge: str
    environment_version_id: str
    created_at: str
    counts: dict[str, int]
    mean_score: float | None
    """Of the completed rollouts."""
    rollouts: list[RolloutSummary] | None = None
    """Left out of lists."""


class Target(RequestBody):
    episode_id: Id
    task_key: Id
    input: str | None = None
    """By default that of the case with this key."""
    environment_version_id: Id | None = None


class NewSweep(RequestBody):
    idempotency_key: Id
    targets: Annotated[list[Target], Meta(min_length=1, max_length=MAX_ROLLOUTS)]
    models: Annotated[list[Id], Meta(min_length=1, max_length=16)] | None = None
    seed: Seed | None = None
    max_tokens: TokenLimit | None = None
    defer_execution: bool = False


class Sweep(Struct):
    sweep_id: str
    status: Literal["deferred", "queued", "running", "completed", "failed", "cancelled"]
    counts: dict[str, int]
    rollouts: list[RolloutSummary]


class TraceEvent(Struct):
    """About a call, and nothing of what was said in it."""

    trace_event_id: str
    kind: Literal["model_call", "judge_call", "rule"]
    name: str
    criteria: list[str]
    status: Literal["ok", "error"]
    started_at: str
    seconds: float
    input_tokens: int
    output_tokens: int
    cost: float | None


class Rewards(Struct):
    score: float
    dimensions: dict[str, float]
    passed: bool


class Rollout(RolloutSummary):
    seed: int
    input: str
    expected: dict[str, Any]
    visibility: Literal["public", "private"]
    output: str | None
    error: str | None
    rewards: Rewards | None
    judge_reasoning: dict[str, str]
    cost: float | None
    """Of the skill's own call, in USD."""
    judge_cost: float | None
    started_at: str | None
    """When the model call that counted began."""
    completed_at: str | None
    trace: list[TraceEvent]
    """Empty once it is older than the server keeps traces."""
    finding_id: str | None = None
    """Where its case is a saved one."""
    statements: dict[str, str] = {}
    """The text of each dimension that is a statement from an evals.json."""
