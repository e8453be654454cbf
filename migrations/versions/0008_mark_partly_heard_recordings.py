"""Mark the analyses that heard less than their recording holds."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column(
        "analyses", sa.Column("partly_heard", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.create_index("ix_analyses_partly_heard", "analyses", ["partly_heard"])
    op.execute(
        "UPDATE analyses SET partly_heard = TRUE "
        "WHERE CAST(notes AS TEXT) LIKE '%The recording is truncated%' "
        "OR CAST(notes AS TEXT) LIKE '%Parts of the audio are damaged%'"
    )
