"""Tell a rejection from the confirmation of a speaker who was deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column(
        "reviews", sa.Column("is_rejection", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    # Both have lost their speaker, but the audit log knows which was which.
    op.execute(
        "UPDATE reviews SET is_rejection = true WHERE speaker_id IS NULL"
        " AND id IN (SELECT subject_id FROM audit_events WHERE action = 'review.reject')"
    )
    # Matching a show again counts a speaker once where two of their segments overlap.
    op.execute(
        "UPDATE shows SET needs_matching = true WHERE id IN (SELECT a.show_id FROM segments a JOIN segments b"
        " ON b.show_id = a.show_id AND b.speaker_id = a.speaker_id AND b.id <> a.id"
        " AND b.start_ms < a.end_ms AND a.start_ms < b.end_ms WHERE a.review_id IS NOT NULL)"
    )
