"""Encrypt destinations' addresses and secrets, and remember whom each delivery has reached."""

import sqlalchemy as sa
from alembic import op

from app.core.encryption import encrypt

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("deliveries", sa.Column("reached", sa.JSON(), server_default="[]", nullable=False))
    connection = op.get_bind()
    change = sa.text("UPDATE destinations SET url = :url, secret = :secret WHERE id = :id")
    for row_id, url, secret in connection.execute(sa.text("SELECT id, url, secret FROM destinations")).all():
        connection.execute(change, {"id": row_id, "url": encrypt(url), "secret": secret and encrypt(secret)})
    if connection.dialect.name == "postgresql":
        # Rewriting the table drops the former versions of its rows.
        op.execute("ALTER TABLE destinations ALTER COLUMN url TYPE text USING url || ''")
    for column in ("url", "secret"):
        op.execute(f"ALTER TABLE destinations RENAME COLUMN {column} TO encrypted_{column}")
