import sqlalchemy as sa

from verdict.server.database import flag, integer, owned_by, table, text

challenge_cases = table(
    "challenge_cases",
    text("workspace"),
    text("version_id"),
    text("task_key"),
    text("body"),
    sa.UniqueConstraint("workspace", "version_id", "task_key"),
)

episodes = table(
    "episodes",
    text("id", unique=True),
    text("workspace"),
    text("skill_id"),
    text("skill"),
    text("skill_version_id"),
    text("challenge"),
    text("challenge_version_id"),
    text("created_at"),
    sa.Index(None, "workspace", "number"),
)

sweeps = table(
    "sweeps",
    text("id", unique=True),
    text("workspace"),
    text("idempotency_key"),
    text("body_digest"),
    flag("is_deferred"),
    sa.UniqueConstraint("workspace", "idempotency_key"),
)

rollouts = table(
    "rollouts",
    text("id", unique=True),
    text("workspace"),
    owned_by("sweep", "sweeps"),
    text("episode_id"),
    text("task_key"),
    text("skill_version_id"),
    text("challenge_version_id"),
    text("model"),
    integer("seed"),
    integer("max_tokens"),
    text("status"),
    text("comparison_id", optional=True),
    sa.Column("score", sa.Double),
    sa.Column("judge_cost", sa.Double),
    flag("was_started"),
    text("started_at", optional=True),
    text("completed_at", optional=True),
    text("case"),
    # The agent's outputs while it is unfinished, and then the whole row of outcomes.
    text("outcomes"),
    text("trace", optional=True),
    # For one that a comparison added: the rollout that it repeats, and which repeat it is.
    text("extends", optional=True),
    integer("repeat", optional=True),
    text("finding_id", optional=True),
    sa.Index(None, "sweep"),
    sa.Index(None, "episode_id"),
    sa.Index(None, "comparison_id", "status"),
)

workers = table("workers", text("id", unique=True), sa.Column("seen_at", sa.Double, nullable=False))
