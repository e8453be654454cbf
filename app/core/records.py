"""Finding rows, by id or by words whatever their case and accents, and giving them to the API."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Self

from sqlalchemy import ColumnElement, and_, true
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.core.database import Base
from app.core.errors import NotFound
from app.core.schemas import Schema

# Letters whose stroke or ligature Unicode does not take apart, and the apostrophes that keyboards vary in.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "\u0131": "i", "\u2019": "'"}
)


class View(Schema):
    @classmethod
    def reading(cls, record: Base, **derived: object) -> Self:
        """Each field is the record's attribute of that name, unless it is given."""
        own = {name: getattr(record, name) for name in cls.model_fields if name not in derived}
        return cls.model_validate(own | derived)


def fetch[Record: Base](session: Session, kind: type[Record], record_id: int) -> Record:
    if record := session.get(kind, record_id):
        return record
    noun = re.sub("(?<=.)(?=[A-Z])", " ", kind.__name__).lower()
    raise NotFound(f"There is no {noun} {record_id}. It may have been deleted.")


def batches[T](items: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """Lists that are short enough for an IN clause."""
    return map(list, batched(items, size, strict=False))


def fold(text: str) -> str:
    """`Sócrates` and `SOCRATES` both give `socrates`. For searching and sorting; see `identity`."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_PLAIN)


def identity(name: str) -> str:
    """Equal for two spellings of one name. `PEÑA` is `Peña`, but `Pena` is somebody else."""
    return unicodedata.normalize("NFKC", name.casefold()).replace("\u2019", "'")


def has_words(folded: InstrumentedAttribute[str], words: str | None) -> ColumnElement[bool]:
    """Whether a column of folded text holds each of the words, in any order."""
    return and_(true(), *(folded.contains(word, autoescape=True) for word in fold(words or "").split()[:20]))
