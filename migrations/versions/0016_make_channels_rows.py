"""Make a row of each channel that shows name."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
LISTING = [
    "status",
    "recency",
    "show_id",
    "start_ms",
    "id",
    "confidence",
    "duration_ms",
    "channel_id",
    "aired_at",
]


def upgrade() -> None:
    op.create_table(
        "channels",
        sa.Column("id", INT64, primary_key=True),
        sa.Column("name", sa.Text(), nullable=False, unique=True),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=True),
        sa.Column("merging_into_id", INT64, sa.ForeignKey("channels.id", ondelete="SET NULL"), nullable=True),
        sqlite_autoincrement=True,
    )
    op.execute(
        "INSERT INTO channels (name, aliases) SELECT channel, '[]' FROM shows WHERE channel IS NOT NULL "
        "GROUP BY channel ORDER BY channel"
    )
    for index in ("ix_shows_channel", "ix_segments_speaker", "ix_segments_status"):
        op.drop_index(index)
    # Alembic would copy SQLite's table to add the reference.
    kind = INT64.compile(op.get_bind().dialect)
    op.execute(
        f"ALTER TABLE shows ADD COLUMN channel_id {kind} "
        "CONSTRAINT fk_shows_channel_id_channels REFERENCES channels (id)"
    )
    for table in ("segments", "sheets"):
        op.add_column(table, sa.Column("channel_id", INT64, nullable=True))
    for table in ("shows", "segments", "sheets"):
        op.execute(
            f"UPDATE {table} SET channel_id = channels.id FROM channels WHERE channels.name = {table}.channel"
        )
        op.execute(f"ALTER TABLE {table} DROP COLUMN channel")
    op.create_index("ix_shows_channel", "shows", ["channel_id", "recency", "id"])
    op.create_index("ix_segments_status", "segments", LISTING)
    named = sa.text("speaker_id IS NOT NULL")
    op.create_index(
        "ix_segments_speaker",
        "segments",
        ["speaker_id", *LISTING],
        sqlite_where=named,
        postgresql_where=named,
    )
