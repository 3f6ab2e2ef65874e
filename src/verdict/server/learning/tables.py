import sqlalchemy as sa

from verdict.server.database import table, text

activities = table(
    "activities", text("learner"), text("name"), text("at"), sa.UniqueConstraint("learner", "name")
)
