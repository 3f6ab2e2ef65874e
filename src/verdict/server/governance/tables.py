"""Each record's `body` is its JSON as it is shown, digested and exported. None is ever changed."""

import sqlalchemy as sa

from verdict.server.database import table, text

findings = table(
    "findings",
    text("id", unique=True),
    text("workspace"),
    text("case_id", unique=True),
    text("skill_id"),
    text("task_key"),
    text("case"),
    text("body"),
    sa.Index(None, "workspace", "skill_id"),
)

revisions = table(
    "revisions", text("workspace"), text("finding_id"), text("body"), sa.Index(None, "finding_id")
)

amendments = table(
    "amendments",
    text("id", unique=True),
    text("workspace"),
    text("skill_id"),
    text("body"),
    sa.Index(None, "workspace", "skill_id"),
)

comparisons = table(
    "comparisons",
    text("id", unique=True),
    text("workspace"),
    text("amendment_id"),
    # By which other tries at the same change are found.
    text("contest"),
    text("body"),
    # `open` while its policy may ask for more rollouts, and then `settled` or `cancelled`.
    sa.Column("state", sa.Text, nullable=False, server_default="settled"),
    sa.Index(None, "state"),
    sa.Index(None, "amendment_id"),
    sa.Index(None, "workspace", "contest"),
)

decisions = table(
    "decisions",
    text("id", unique=True),
    text("workspace"),
    text("comparison_id", unique=True),
    text("evidence"),
    text("body"),
)

approvals = table("approvals", text("workspace"), text("decision_id", unique=True), text("body"))

releases = table(
    "releases",
    text("id", unique=True),
    text("workspace"),
    text("skill_id"),
    text("amendment_id"),
    text("decision_id"),
    text("action"),
    text("version_id"),
    text("replaced_id"),
    text("body"),
    sa.Index(None, "workspace", "skill_id", "number"),
    sa.Index(None, "amendment_id"),
)

# Public halves only.
signing_keys = table("signing_keys", text("public_key", unique=True), text("since"))
