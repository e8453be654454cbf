"""Record the method behind each description and what was erased, and add the networks to the model tags."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

INT64 = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
NETWORKS = {"classic": "-057ee564", "neural": "-057ee564-aa3cfc16"}
BACKGROUND = "_" * 12


def upgrade() -> None:
    for table in ("archive", "analyses", "samples"):
        op.add_column(table, sa.Column("method", INT64, server_default="1", nullable=False))
    op.add_column("analyses", sa.Column("regrouped", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("analyses", sa.Column("erased", sa.JSON(none_as_null=True), nullable=True))
    op.add_column("shows", sa.Column("unusable_media", sa.Text(), nullable=True))
    for table, column in (("analyses", "method"), ("analyses", "regrouped"), ("samples", "method")):
        op.create_index(f"ix_{table}_{column}", table, [column])
    for table in ("archive", "analyses"):
        for engine, networks in NETWORKS.items():
            op.execute(
                f"UPDATE {table} SET model = model || '{networks}' WHERE model LIKE '{engine}-{BACKGROUND}'"
            )
