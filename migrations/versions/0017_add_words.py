"""Add words."""

import sqlite3

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

# Quotes are inserted and deleted, never updated. `terms` is tokens with a space between them.
FULL_TEXT = {
    "sqlite": [
        """CREATE VIRTUAL TABLE quote_index USING fts5(
            terms, content=quotes, content_rowid=id, columnsize=0, tokenize="ascii tokenchars '_'")""",
        """CREATE TRIGGER quote_added AFTER INSERT ON quotes BEGIN
            INSERT INTO quote_index (rowid, terms) VALUES (new.id, new.terms); END""",
        """CREATE TRIGGER quote_removed AFTER DELETE ON quotes BEGIN
            INSERT INTO quote_index (quote_index, rowid, terms) VALUES ('delete', old.id, old.terms); END""",
    ],
    "postgresql": [
        # Its own parser would split tokens further, and differently in each locale.
        """CREATE FUNCTION lexemes_of(terms text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
            SELECT coalesce(string_agg(token || ':' || place, ' '), '')::tsvector
            FROM unnest(string_to_array(terms, ' ')) WITH ORDINALITY AS each (token, place) $$""",
        "ALTER TABLE quotes ADD COLUMN lexemes tsvector GENERATED ALWAYS AS (lexemes_of(terms)) STORED",
        "ALTER TABLE quotes ALTER COLUMN lexemes SET STATISTICS 1000",
        "CREATE INDEX quote_index ON quotes USING gin (lexemes)",
    ],
}


def upgrade() -> None:
    op.create_table(
        "saved_searches",
        sa.Column("id", INT64, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("q", sa.Text(), nullable=True),
        sa.Column("speaker_id", INT64, nullable=True),
        sa.Column("group_id", INT64, nullable=True),
        sa.Column("channel", sa.Text(), nullable=True),
        sa.Column("user_id", INT64, nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["group_id"], ["groups.id"], name=op.f("fk_saved_searches_group_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speakers.id"], name=op.f("fk_saved_searches_speaker_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_saved_searches_user_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_saved_searches")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("saved_searches", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_saved_searches_speaker_id"), ["speaker_id"], unique=False)

    op.create_table(
        "corrections",
        sa.Column("id", INT64, nullable=False),
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("start_ms", INT64, nullable=False),
        sa.Column("end_ms", INT64, nullable=False),
        sa.Column("replaced", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("is_erasure", sa.Boolean(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_corrections_show_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_corrections")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("corrections", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_corrections_show_id"), ["show_id"], unique=False)

    op.create_table(
        "mentions",
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("search_id", INT64, nullable=False),
        sa.Column("start_ms", INT64, nullable=False),
        sa.Column("end_ms", INT64, nullable=False),
        sa.ForeignKeyConstraint(
            ["search_id"], ["saved_searches.id"], name=op.f("fk_mentions_search_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_mentions_show_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("show_id", "search_id", "start_ms", name=op.f("pk_mentions")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("mentions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_mentions_search_id"), ["search_id"], unique=False)

    op.create_table(
        "quotes",
        sa.Column("id", INT64, autoincrement=False, nullable=False),
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("start_ms", INT64, nullable=False),
        sa.Column("end_ms", INT64, nullable=False),
        sa.Column("segment_id", INT64, nullable=True),
        sa.Column("speaker_id", INT64, nullable=True),
        sa.Column("is_checked", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("times", sa.LargeBinary(), nullable=False),
        sa.Column("terms", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_quotes_show_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_quotes")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("quotes", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_quotes_segment_id"), ["segment_id"], unique=False)
        batch_op.create_index("ix_quotes_show", ["show_id", "start_ms"], unique=False)

    op.create_table(
        "transcripts",
        sa.Column("show_id", INT64, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("is_limited", sa.Boolean(), nullable=False),
        sa.Column("track", INT64, nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("version", INT64, nullable=False),
        sa.Column("is_stale", sa.Boolean(), nullable=False),
        sa.Column("unclear_ms", INT64, nullable=False),
        sa.Column("heard", sa.JSON(), nullable=False),
        sa.Column("unclear", sa.JSON(), nullable=False),
        sa.Column("layout", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["show_id"], ["shows.id"], name=op.f("fk_transcripts_show_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("show_id", name=op.f("pk_transcripts")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("transcripts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_transcripts_is_stale"), ["is_stale"], unique=False)
        batch_op.create_index("ix_transcripts_state", ["status", "is_limited", "show_id", "unclear_ms"])

    with op.batch_alter_table("archive", schema=None) as batch_op:
        batch_op.add_column(sa.Column("words", sa.Text(), server_default="ask", nullable=False))

    with op.batch_alter_table("channels", schema=None) as batch_op:
        batch_op.add_column(sa.Column("words", sa.Text(), server_default="all", nullable=False))

    with op.batch_alter_table("deliveries", schema=None) as batch_op:
        batch_op.add_column(sa.Column("unquoted", sa.JSON(none_as_null=True), nullable=True))

    with op.batch_alter_table("destinations", schema=None) as batch_op:
        batch_op.add_column(sa.Column("appearances", sa.Boolean(), server_default=sa.true(), nullable=False))
        batch_op.add_column(sa.Column("search_ids", sa.JSON(), server_default="[]", nullable=False))
        batch_op.add_column(
            sa.Column("waits_for_quote", sa.Boolean(), server_default=sa.false(), nullable=False)
        )

    with op.batch_alter_table("feeds", schema=None) as batch_op:
        batch_op.add_column(sa.Column("search_id", INT64, nullable=True))
        batch_op.alter_column("speaker_id", existing_type=INT64, nullable=True)
        batch_op.create_index(batch_op.f("ix_feeds_search_id"), ["search_id"], unique=False)
        batch_op.create_foreign_key(
            batch_op.f("fk_feeds_search_id"), "saved_searches", ["search_id"], ["id"], ondelete="CASCADE"
        )

    with op.batch_alter_table("shares", schema=None) as batch_op:
        batch_op.add_column(sa.Column("words_start_ms", INT64, nullable=True))
        batch_op.add_column(
            sa.Column("follows_reviews", sa.Boolean(), server_default=sa.false(), nullable=False)
        )
        batch_op.add_column(sa.Column("words_end_ms", INT64, nullable=True))
        batch_op.add_column(
            sa.Column("burns_subtitles", sa.Boolean(), server_default=sa.false(), nullable=False)
        )

    for statement in FULL_TEXT[(connection := op.get_bind()).dialect.name]:
        connection.exec_driver_sql(statement)
    if connection.dialect.name == "sqlite" and sqlite3.sqlite_version_info >= (3, 42):
        op.execute("INSERT INTO quote_index (quote_index, rank) VALUES ('secure-delete', 1)")
