"""Count overlapping recordings once, give sheets their dates, and date speakers by their last words."""

from datetime import timedelta

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
FORMER_RULE = (
    "Speaking time is the length of a speaker's confirmed and automatically named segments, pauses within "
    "a segment included. Suggestions are not counted. When two people speak at once, the time counts for "
    "both, and a repeat counts again. A segment that crosses midnight or the edge of a time band is split "
    "there, by the clock of the report's zone. It counts for the group that its speaker belonged to on that "
    "day. A show without an air time counts only when no period or band is chosen."
)


def upgrade() -> None:
    op.create_table(
        "ceded_times",
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("speaker_id", INT64, nullable=False),
        sa.Column("speech_ms", INT64, nullable=False),
        sa.ForeignKeyConstraint(
            ["speaker_id"],
            ["speakers.id"],
            name=op.f("fk_ceded_times_speaker_id_speakers"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("show_id", "speaker_id", name=op.f("pk_ceded_times")),
    )
    op.create_index("ix_ceded_times_speaker_id", "ceded_times", ["speaker_id"])
    for table in ("sheets", "frozen_sheets"):
        op.add_column(table, sa.Column("aired_on", sa.Date(), nullable=True))
    op.execute(
        "UPDATE sheets SET aired_on = (SELECT aired_on FROM shows WHERE id = sheets.show_id) WHERE date_only"
    )
    # Writing a marked sheet again also writes those that it overlaps.
    op.execute(
        "UPDATE sheets SET revision = 0 WHERE show_id IN ("
        "SELECT one.id FROM shows AS one JOIN shows AS later ON later.channel = one.channel "
        "AND later.recency BETWEEN one.recency - one.duration_ms / 1000 - 1 AND one.recency "
        "WHERE later.id != one.id AND one.aired_at IS NOT NULL AND NOT one.date_only)"
    )
    op.add_column("frozen_reports", sa.Column("rule", sa.Text(), server_default="", nullable=False))
    op.execute(sa.text("UPDATE frozen_reports SET rule = :rule").bindparams(rule=FORMER_RULE))
    _date_speakers()


def _date_speakers() -> None:
    connection = op.get_bind()
    speakers = sa.table("speakers", sa.column("id"), sa.column("last_heard_at", sa.DateTime()))
    latest = sa.text(
        "SELECT segments.aired_at AS began, segments.duration_ms, shows.aired_at AS midnight, date_only "
        "FROM (SELECT show_id, aired_at, duration_ms FROM segments WHERE speaker_id = :speaker_id "
        "AND status IN ('named', 'confirmed') AND aired_at IS NOT NULL ORDER BY aired_at DESC LIMIT 1) "
        "AS segments JOIN shows ON shows.id = segments.show_id"
    ).columns(began=sa.DateTime(), midnight=sa.DateTime())
    for speaker_id in connection.scalars(sa.select(speakers.c.id)).all():
        moment = None
        if last := connection.execute(latest, {"speaker_id": speaker_id}).first():
            moment = (
                last.midnight if last.date_only else last.began + timedelta(milliseconds=last.duration_ms)
            )
        connection.execute(speakers.update().filter_by(id=speaker_id).values(last_heard_at=moment))
