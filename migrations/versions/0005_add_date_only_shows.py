"""Add shows whose day is known, but not their time."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table in ("shows", "sheets", "frozen_sheets"):
        op.add_column(table, sa.Column("date_only", sa.Boolean(), server_default=sa.false(), nullable=False))
