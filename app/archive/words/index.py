"""A query in the language of each database's full-text index. Tokens hold only letters, digits and `_`."""

from typing import Any

from sqlalchemy import ColumnElement, Select, cast, column, literal_column, select, table, text
from sqlalchemy.dialects.postgresql import TSQUERY
from sqlalchemy.orm import Session

from app.archive.tables.words import Quote
from app.archive.words.terms import Phrase, Query
from app.core.columns import Int64

_FTS5 = table("quote_index", column("rowid", Int64), column("terms"))


def matching(session: Session, query: Query) -> tuple[Select[Any], ColumnElement[int]]:
    """A selection of the quotes' ids, and the column to order and bound it by."""
    if not query.wanted:
        return select(Quote.id), Quote.id.expression
    if session.get_bind().dialect.name == "sqlite":
        found = select(_FTS5.c.rowid)  # the index alone, with none of the rows
        return found.where(_FTS5.c.terms.op("MATCH")(_fts5(query))), _FTS5.c.rowid
    # A rare word wants the index, and a common one a walk back from the newest quote.
    session.execute(text("SET LOCAL plan_cache_mode = force_custom_plan"))
    lexemes: ColumnElement[Any] = literal_column("quotes.lexemes")
    return select(Quote.id).where(lexemes.op("@@")(cast(_tsquery(query), TSQUERY))), Quote.id.expression


def _fts5(query: Query) -> str:
    def spelt(phrase: Phrase) -> str:
        return f'"{" ".join(phrase.tokens)}"{"*" * phrase.is_prefix}'

    wanted = " AND ".join(f"({' OR '.join(map(spelt, choices))})" for choices in query.wanted)
    return " NOT ".join([f"({wanted})", *map(spelt, query.excluded)])


def _tsquery(query: Query) -> str:
    def spelt(phrase: Phrase) -> str:
        return "(" + " <-> ".join(f"'{token}'" for token in phrase.tokens) + ":*" * phrase.is_prefix + ")"

    wanted = [f"({' | '.join(map(spelt, choices))})" for choices in query.wanted]
    return " & ".join([*wanted, *(f"!{spelt(phrase)}" for phrase in query.excluded)])
