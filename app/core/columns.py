"""Column types that behave alike on SQLite and PostgreSQL."""

import json
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Integer,
    Text,
    TypeDecorator,
)

from celebvoices.base.messages import Message, from_plain, to_plain


class UtcDateTime(TypeDecorator[datetime]):
    """An aware time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    @property
    def python_type(self) -> type[datetime]:
        return datetime

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError(f"{value} has no time zone")
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


# SQLite's INTEGER has 64 bits, and only under that name is it the row id.
Int64 = BigInteger().with_variant(Integer, "sqlite")


class MessageText(TypeDecorator[Message]):
    """A message, as JSON in a text column."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Message | None, dialect: Dialect) -> str | None:
        if not isinstance(value, Message | None):
            raise TypeError(f"{value!r} has no code")
        return None if value is None else json.dumps(to_plain(value))

    def process_result_value(self, value: str | None, dialect: Dialect) -> Message | None:
        return None if value is None else from_plain(json.loads(value))


class JsonWithMessages(TypeDecorator[Any]):
    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return to_plain(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return from_plain(value)
