"""Runs the migrations in one transaction."""

from alembic import context
from sqlalchemy import BigInteger, TypeDecorator

from app.core.database import Base


def render_item(kind, item, autogen_context):
    """Spell our column types in SQLAlchemy's own, so that a migration depends on no later code."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{type(item.impl).__name__}()"
    if kind == "type" and isinstance(item, BigInteger):
        return "INT64"
    return False


def include_name(name, kind, parents):
    """The models leave out the full-text indexes, which differ between the databases."""
    return not (name or "").startswith(("quote_index", "lexemes"))


with context.config.attributes["database"].connect() as connection:
    sqlite = connection.dialect.name == "sqlite"
    if sqlite:
        # Altering a table copies and drops it, which must not cascade to the rows that refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        render_as_batch=True,
        render_item=render_item,
        include_name=include_name,
    )
    try:
        with context.begin_transaction():
            context.run_migrations()
        connection.commit()
    finally:
        if sqlite:
            connection.invalidate()
