import sqlalchemy as sa

from verdict.server.database import flag, integer, owned_by, table, text

# A workspace is never renamed or deleted, so its name is also an owner's name on the hub, for good.
workspaces = table("workspaces", text("name", unique=True), flag("may_use_models"), text("created_at"))

accounts = table(
    "accounts",
    integer("github_id"),
    text("login"),
    text("home"),
    sa.UniqueConstraint("github_id"),
)

members = table(
    "members",
    text("workspace"),
    owned_by("account", "accounts"),
    text("scopes"),
    sa.UniqueConstraint("workspace", "account"),
)

keys = table(
    "keys",
    text("id", unique=True),
    text("workspace"),
    text("name"),
    text("hash", unique=True),
    text("scopes"),
    text("owner"),
    integer("account", optional=True),
    flag("is_operator"),
    text("created_at"),
    text("revoked_at", optional=True),
    sa.Index(None, "workspace", "number"),
)

sessions = table("sessions", text("hash", unique=True), owned_by("key", "keys"), integer("expires"))
