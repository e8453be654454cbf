"""Remember imported files."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "seen_files",
        sa.Column("id", INT64, nullable=False),
        sa.Column("path", sa.LargeBinary(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("settling_since", sa.DateTime(), nullable=True),
        sa.Column("read_stamp", sa.Text(), nullable=True),
        sa.Column("sha256", sa.Text(), nullable=True),
        sa.Column("spots_sha256", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_seen_files")),
        sa.UniqueConstraint("path", name=op.f("uq_seen_files_path")),
        sqlite_autoincrement=True,
    )
