import sqlalchemy as sa

from verdict.server.database import flag, owned_by, table, text

projects = table(
    "projects", text("workspace"), text("name"), text("created_at"), sa.UniqueConstraint("workspace", "name")
)

# Of rubrics, skills and challenges alike.
versions = table(
    "versions", text("workspace"), text("id"), text("document"), sa.UniqueConstraint("workspace", "id")
)

# What versions are versions of. `namespace` is a project's number, or names the catalog or the challenges.
subjects = table(
    "subjects",
    text("id", unique=True),
    text("workspace"),
    sa.Column("shelf", sa.BigInteger, nullable=False, key="namespace"),
    text("name"),
    text("kind"),
    text("description"),
    sa.UniqueConstraint("workspace", "namespace", "name"),
)

uploads = table(
    "uploads",
    text("workspace"),
    owned_by("subject", "subjects"),
    text("version_id"),
    text("parent_id", optional=True),
    text("note", optional=True),
    text("actor"),
    text("at"),
    # An amendment's candidate, or a report's base: kept, and never `latest`.
    flag("is_aside"),
    sa.UniqueConstraint("subject", "version_id"),
    sa.Index(None, "subject", "number"),
    sa.Index(None, "workspace", "version_id"),
)

reports = table(
    "reports",
    owned_by("project", "projects"),
    text("run_id"),
    text("base_run_id"),
    text("version_id"),
    text("base_version_id"),
    text("body"),
    sa.UniqueConstraint("project", "run_id", "base_run_id"),
    sa.Index(None, "project", "version_id", "number"),
)
