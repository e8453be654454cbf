"""Remember when the archive last changed its engine."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("archive", sa.Column("upgraded_at", sa.DateTime(), nullable=True))
    latest = "SELECT max(at) FROM audit_events WHERE action = 'archive.upgrade'"
    op.execute(f"UPDATE archive SET upgraded_at = ({latest})")
