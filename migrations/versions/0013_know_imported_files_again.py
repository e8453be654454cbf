"""Know an imported file again when it has changed, and let groups differ in their accents alone."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("shows", sa.Column("imported_as", sa.JSON(none_as_null=True), nullable=True))
    op.add_column("seen_files", sa.Column("filled_bytes", INT64, nullable=True))
    op.add_column("seen_files", sa.Column("sound_sha256", sa.Text(), nullable=True))
    for column in ("sha256", "sound_sha256"):
        op.create_index(f"ix_seen_files_{column}", "seen_files", [column])
    with op.batch_alter_table("groups", table_kwargs={"sqlite_autoincrement": True}) as groups:
        groups.drop_constraint("uq_groups_search_name", type_="unique")
