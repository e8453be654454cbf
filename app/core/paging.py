"""Keyset paging: the last page of a long list costs as little as the first."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from pydantic_core import from_json, to_json
from sqlalchemy import Label, Select, SQLColumnExpression, literal, tuple_
from sqlalchemy.orm import Session
from starlette.datastructures import URL

from app.core.errors import Invalid

PAGE_SIZE = 100


class Page[T](BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    items: list[T]
    next: str | None = Field(description="The root-relative URL of the next page; null on the last.")

    def map[U](self, convert: Callable[[T], U]) -> Page[U]:
        return Page(items=[convert(item) for item in self.items], next=self.next)


@dataclass(frozen=True)
class Paging:
    cursor: str | None = None
    limit: int = PAGE_SIZE
    url: str = ""

    def link(self, *position: object) -> str:
        """The URL of the page that follows the row with these keys."""
        cursor = base64.urlsafe_b64encode(to_json(position)).decode().rstrip("=")
        return str(URL(self.url).include_query_params(cursor=cursor))

    def position(self, *types: type) -> list[Any] | None:
        """The keys that `link` was given, or None on the first page."""
        if not self.cursor:
            return None
        try:
            values = from_json(base64.urlsafe_b64decode(self.cursor + "=="))
            keys: list[Any] = [
                TypeAdapter(kind).validate_python(v) for kind, v in zip(types, values, strict=True)
            ]
            if any(getattr(key, "tzinfo", True) is None for key in keys):
                raise ValueError("a time without its zone")
        except (ValueError, TypeError) as error:
            raise Invalid("This cursor is not from this list. Follow `next`.", field="cursor") from error
        return keys


def paginate(
    session: Session,
    query: Select[*tuple[Any, ...]],
    paging: Paging,
    *keys: SQLColumnExpression[Any],
    descending: bool = False,
) -> Page[Any]:
    """One page of `query` in the order of `keys`, which are never null and together unique.

    The items are entities when the query selects one thing, and tuples when it selects several.
    """
    columns: list[Label[Any]] = [key.label(None) for key in keys]
    if position := paging.position(*(column.type.python_type for column in columns)):
        last = tuple_(*(literal(value, c.type) for value, c in zip(position, columns, strict=True)))
        query = query.where(tuple_(*keys) < last if descending else tuple_(*keys) > last)
    order = [key.desc() if descending else key.asc() for key in keys]
    rows = session.execute(query.add_columns(*columns).order_by(*order).limit(paging.limit + 1)).all()
    width = len(query.column_descriptions)
    items = [row[0] if width == 1 else row[:width] for row in rows[: paging.limit]]
    more = len(rows) > paging.limit
    return Page(items=items, next=paging.link(*rows[paging.limit - 1][width:]) if more else None)
