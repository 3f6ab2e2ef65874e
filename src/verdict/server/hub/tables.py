import sqlalchemy as sa

from verdict.server.database import flag, table, text

# Of cards and skills alike. `publisher` is a workspace, under another name because anyone may read these.
publications = table(
    "publications",
    text("id", unique=True),
    text("publisher"),
    text("kind"),
    text("owner"),
    text("slug"),
    text("version_id"),
    text("parent", optional=True),
    text("title"),
    text("description"),
    text("license"),
    text("words"),
    flag("is_latest"),
    text("digest"),
    text("published_at"),
    text("withdrawn_at", optional=True),
    flag("taken_down"),
    text("card"),
    sa.Index(None, "owner", "slug", "number"),
    sa.Index(None, "publisher", "number"),
    sa.Index(None, "parent"),
    sa.Index(None, "is_latest", "number"),
)
