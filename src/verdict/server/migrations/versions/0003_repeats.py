"""The further rollouts that a comparison adds, and corrections to findings."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("rollouts", sa.Column("extends", sa.Text()))
    op.add_column("rollouts", sa.Column("repeat", sa.BigInteger()))
    op.add_column("rollouts", sa.Column("finding_id", sa.Text()))
    op.drop_index("ix_rollouts_comparison_id", "rollouts")
    op.create_index(op.f("ix_rollouts_comparison_id_status"), "rollouts", ["comparison_id", "status"])
    op.add_column("comparisons", sa.Column("state", sa.Text(), nullable=False, server_default="settled"))
    op.create_index(op.f("ix_comparisons_state"), "comparisons", ["state"])
    op.create_table(
        "revisions",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("workspace", sa.Text(), nullable=False),
        sa.Column("finding_id", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_revisions")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_revisions_finding_id"), "revisions", ["finding_id"])
