"""The case file that a protected environment holds the next version to."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "yardsticks",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("project", sa.BigInteger(), nullable=False),
        sa.Column("environment_name", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version_id", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.number"], name=op.f("fk_yardsticks_project"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_yardsticks")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_yardsticks_project_environment_name_name_number"),
        "yardsticks",
        ["project", "environment_name", "name", "number"],
    )
