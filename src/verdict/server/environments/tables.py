import sqlalchemy as sa

from verdict.server.database import flag, integer, owned_by, table, text

environments = table(
    "environments",
    owned_by("project", "projects"),
    text("name"),
    flag("protected"),
    sa.UniqueConstraint("project", "name"),
)

pointers = table(
    "pointers",
    owned_by("environment", "environments"),
    text("name"),
    text("version_id"),
    text("at"),
    sa.UniqueConstraint("environment", "name"),
)

# Append only. It belongs to the project, so that it outlives its environment.
changes = table(
    "changes",
    owned_by("project", "projects"),
    integer("environment"),
    text("environment_name"),
    text("name"),
    text("kind"),
    text("from_id", optional=True),
    text("to_id", optional=True),
    integer("undoes", optional=True),
    text("request_id"),
    text("actor"),
    text("note", optional=True),
    flag("override"),
    text("at"),
    sa.UniqueConstraint("undoes"),
    sa.UniqueConstraint("environment", "request_id", "name"),
    sa.Index(None, "environment", "name", "number"),
    sa.Index(None, "project", "environment_name", "number"),
    sa.Index(None, "project", "number"),
)

# The case file that a protected environment holds the next version to. By name, like `changes`; the newest row counts.
yardsticks = table(
    "yardsticks",
    owned_by("project", "projects"),
    text("environment_name"),
    text("name"),
    text("version_id"),
    text("body"),
    sa.Index(None, "project", "environment_name", "name", "number"),
)
