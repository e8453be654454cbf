"""Add the archive."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "analyses",
        sa.Column("id", INT64, nullable=False),
        sa.Column("engine", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("duration_ms", INT64, nullable=False),
        sa.Column("has_video", sa.Boolean(), nullable=False),
        sa.Column("track", INT64, nullable=False),
        sa.Column("live_tracks", sa.JSON(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("first_row", INT64, nullable=True),
        sa.Column("row_count", INT64, nullable=False),
        sa.Column("first_centre", INT64, nullable=True),
        sa.Column("voices", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_analyses")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("analyses", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_analyses_first_centre"), ["first_centre"], unique=False)
        batch_op.create_index(batch_op.f("ix_analyses_first_row"), ["first_row"], unique=False)
        batch_op.create_index("ix_analyses_rows", ["model", "first_row", "row_count"], unique=False)

    op.create_table(
        "archive",
        sa.Column("id", INT64, autoincrement=False, nullable=False),
        sa.Column("engine", sa.Text(), nullable=True),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("named_confidence", sa.Double(), nullable=True),
        sa.Column("version", INT64, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_archive")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "gallery_changes",
        sa.Column("id", INT64, nullable=False),
        sa.Column("speaker_id", INT64, nullable=True),
        sa.Column("former_model_file", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_gallery_changes")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "groups",
        sa.Column("id", INT64, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("search_name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_groups")),
        sa.UniqueConstraint("search_name", name=op.f("uq_groups_search_name")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "speakers",
        sa.Column("id", INT64, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("search_name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column("photo", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("model_file", sa.Text(), nullable=True),
        sa.Column("model_is_stale", sa.Boolean(), nullable=False),
        sa.Column("segment_count", INT64, nullable=False),
        sa.Column("speech_ms", INT64, nullable=False),
        sa.Column("show_count", INT64, nullable=False),
        sa.Column("last_heard_at", sa.DateTime(), nullable=True),
        sa.Column("suggested_count", INT64, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_speakers")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("speakers", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_speakers_search_name"), ["search_name"], unique=False)

    op.create_table(
        "voice_searches",
        sa.Column("id", INT64, nullable=False),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("speakers", sa.JSON(), nullable=False),
        sa.Column("hits", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_voice_searches")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "voices",
        sa.Column("id", INT64, autoincrement=False, nullable=False),
        sa.Column("speech_ms", INT64, nullable=False),
        sa.Column("segment_count", INT64, nullable=False),
        sa.Column("show_count", INT64, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_voices")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("voices", schema=None) as batch_op:
        batch_op.create_index("ix_voices_ranking", ["speech_ms", "id"], unique=False)

    op.create_table(
        "memberships",
        sa.Column("id", INT64, nullable=False),
        sa.Column("speaker_id", INT64, nullable=False),
        sa.Column("group_id", INT64, nullable=False),
        sa.Column("first_day", sa.Date(), nullable=True),
        sa.Column("last_day", sa.Date(), nullable=True),
        sa.ForeignKeyConstraint(
            ["group_id"], ["groups.id"], name=op.f("fk_memberships_group_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speakers.id"], name=op.f("fk_memberships_speaker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_memberships")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("memberships", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_memberships_group_id"), ["group_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_memberships_speaker_id"), ["speaker_id"], unique=False)

    op.create_table(
        "shows",
        sa.Column("id", INT64, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("search_title", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=True),
        sa.Column("aired_at", sa.DateTime(), nullable=True),
        sa.Column("zone", sa.Text(), nullable=True),
        sa.Column("recency", INT64, nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("backlog", sa.Boolean(), nullable=False),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("size_bytes", INT64, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("in_place", sa.Boolean(), nullable=False),
        sa.Column("media_expired_at", sa.DateTime(), nullable=True),
        sa.Column("track", INT64, nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("analysis_id", INT64, nullable=True),
        sa.Column("wants_fresh_analysis", sa.Boolean(), nullable=False),
        sa.Column("duration_ms", INT64, nullable=True),
        sa.Column("ready_at", sa.DateTime(), nullable=True),
        sa.Column("segment_count", INT64, nullable=False),
        sa.Column("needs_matching", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["analysis_id"], ["analyses.id"], name=op.f("fk_shows_analysis_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_shows")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("shows", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_shows_aired_at"), ["aired_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_shows_analysis_id"), ["analysis_id"], unique=False)
        batch_op.create_index("ix_shows_channel", ["channel", "recency", "id"], unique=False)
        batch_op.create_index(batch_op.f("ix_shows_needs_matching"), ["needs_matching"], unique=False)
        batch_op.create_index("ix_shows_newest", ["recency", "id"], unique=False)
        batch_op.create_index(batch_op.f("ix_shows_sha256"), ["sha256"], unique=False)
        batch_op.create_index("ix_shows_status", ["status", "recency", "id"], unique=False)

    op.create_table(
        "former_segments",
        sa.Column("id", INT64, autoincrement=False, nullable=False),
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("start_ms", INT64, nullable=False),
        sa.Column("end_ms", INT64, nullable=False),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_former_segments_show_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_former_segments")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("former_segments", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_former_segments_show_id"), ["show_id"], unique=False)

    op.create_table(
        "reviews",
        sa.Column("id", INT64, nullable=False),
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("start_ms", INT64, nullable=False),
        sa.Column("end_ms", INT64, nullable=False),
        sa.Column("heard_start_ms", INT64, nullable=False),
        sa.Column("heard_end_ms", INT64, nullable=False),
        sa.Column("added", sa.Boolean(), nullable=False),
        sa.Column("overlaps", sa.Boolean(), nullable=False),
        sa.Column("speaker_id", INT64, nullable=True),
        sa.Column("rejected_speaker_id", INT64, nullable=True),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("replaced_by_id", INT64, nullable=True),
        sa.Column("prior_speaker_id", INT64, nullable=True),
        sa.Column("prior_status", sa.Text(), nullable=False),
        sa.Column("prior_confidence", sa.Double(), nullable=False),
        sa.Column("prior_scores", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["prior_speaker_id"],
            ["speakers.id"],
            name=op.f("fk_reviews_prior_speaker_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["rejected_speaker_id"],
            ["speakers.id"],
            name=op.f("fk_reviews_rejected_speaker_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["replaced_by_id"], ["reviews.id"], name=op.f("fk_reviews_replaced_by_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_reviews_show_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speakers.id"], name=op.f("fk_reviews_speaker_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reviews")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("reviews", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_reviews_prior_speaker_id"), ["prior_speaker_id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_reviews_rejected_speaker_id"), ["rejected_speaker_id"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_reviews_replaced_by_id"), ["replaced_by_id"], unique=False)
        batch_op.create_index("ix_reviews_reviewer", ["reviewer", "id"], unique=False)
        batch_op.create_index(batch_op.f("ix_reviews_show_id"), ["show_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_reviews_speaker_id"), ["speaker_id"], unique=False)

    op.create_table(
        "samples",
        sa.Column("id", INT64, nullable=False),
        sa.Column("speaker_id", INT64, nullable=False),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("show_id", INT64, nullable=True),
        sa.Column("start_ms", INT64, nullable=True),
        sa.Column("end_ms", INT64, nullable=True),
        sa.Column("description_file", sa.Text(), nullable=True),
        sa.Column("speech_ms", INT64, nullable=True),
        sa.Column("dropped", sa.JSON(), nullable=False),
        sa.Column("unlike_own", sa.Boolean(), nullable=False),
        sa.Column("like_speaker_id", INT64, nullable=True),
        sa.ForeignKeyConstraint(
            ["like_speaker_id"], ["speakers.id"], name=op.f("fk_samples_like_speaker_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_samples_show_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speakers.id"], name=op.f("fk_samples_speaker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_samples")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("samples", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_samples_show_id"), ["show_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_samples_speaker_id"), ["speaker_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_samples_status"), ["status"], unique=False)

    op.create_table(
        "tallies",
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("speaker_id", INT64, nullable=False),
        sa.Column("segment_count", INT64, nullable=False),
        sa.Column("speech_ms", INT64, nullable=False),
        sa.Column("suggested_count", INT64, nullable=False),
        sa.Column("recency", INT64, nullable=False),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_tallies_show_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speakers.id"], name=op.f("fk_tallies_speaker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("show_id", "speaker_id", name=op.f("pk_tallies")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("tallies", schema=None) as batch_op:
        batch_op.create_index(
            "ix_tallies_speaker",
            ["speaker_id", "segment_count", "speech_ms", "suggested_count", "recency"],
            unique=False,
        )

    op.create_table(
        "segments",
        sa.Column("id", INT64, nullable=False),
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("start_ms", INT64, nullable=False),
        sa.Column("end_ms", INT64, nullable=False),
        sa.Column("duration_ms", INT64, nullable=False),
        sa.Column("gender", sa.Text(), nullable=True),
        sa.Column("voice", INT64, nullable=True),
        sa.Column("voice_id", INT64, nullable=True),
        sa.Column("position", INT64, nullable=True),
        sa.Column("evidence_row", INT64, nullable=True),
        sa.Column("speaker_id", INT64, nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("scores", sa.JSON(), nullable=False),
        sa.Column("review_id", INT64, nullable=True),
        sa.Column("rejected", sa.JSON(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=True),
        sa.Column("recency", INT64, nullable=False),
        sa.Column("aired_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["review_id"], ["reviews.id"], name=op.f("fk_segments_review_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_segments_show_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["speaker_id"], ["speakers.id"], name=op.f("fk_segments_speaker_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_segments")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("segments", schema=None) as batch_op:
        batch_op.create_index(
            "ix_segments_evidence",
            ["evidence_row"],
            unique=False,
            sqlite_where=sa.text("evidence_row IS NOT NULL"),
            postgresql_where=sa.text("evidence_row IS NOT NULL"),
        )
        batch_op.create_index(
            "ix_segments_review",
            ["review_id"],
            unique=False,
            sqlite_where=sa.text("review_id IS NOT NULL"),
            postgresql_where=sa.text("review_id IS NOT NULL"),
        )
        batch_op.create_index(
            "ix_segments_show",
            ["show_id", "speaker_id", "status", "start_ms", "end_ms", "confidence"],
            unique=False,
        )
        batch_op.create_index(
            "ix_segments_speaker",
            [
                "speaker_id",
                "status",
                "recency",
                "show_id",
                "start_ms",
                "id",
                "confidence",
                "duration_ms",
                "channel",
                "aired_at",
            ],
            unique=False,
            sqlite_where=sa.text("speaker_id IS NOT NULL"),
            postgresql_where=sa.text("speaker_id IS NOT NULL"),
        )
        batch_op.create_index(
            "ix_segments_status",
            [
                "status",
                "recency",
                "show_id",
                "start_ms",
                "id",
                "confidence",
                "duration_ms",
                "channel",
                "aired_at",
            ],
            unique=False,
        )
        batch_op.create_index(
            "ix_segments_voice",
            ["voice_id", "status", "duration_ms", "show_id"],
            unique=False,
            sqlite_where=sa.text("voice_id IS NOT NULL"),
            postgresql_where=sa.text("voice_id IS NOT NULL"),
        )
