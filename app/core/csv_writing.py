"""Writing CSV. Whatever a cell holds, it stays text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from app.core.records import batches

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")


class Dialect(NamedTuple):
    separator: str
    decimal_mark: str


# Excel splits on the list separator of the reader's locale: a semicolon where a comma marks decimals.
DIALECTS = {"comma": Dialect(",", "."), "semicolon": Dialect(";", ",")}


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]], dialect: Dialect) -> Iterator[str]:
    """CSV behind the byte order mark that tells Excel it is UTF-8. Floats get three decimals."""

    def cell(value: object) -> object:
        if isinstance(value, float):
            return f"{value:.3f}".replace(".", dialect.decimal_mark)
        return _inert(value) if isinstance(value, str) else value

    yield "\ufeff" + dialect.separator.join(header) + "\r\n"
    for batch in batches(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=dialect.separator).writerows(map(cell, row) for row in batch)
        yield text.getvalue()


def _inert(text: str) -> str:
    """Put an apostrophe wherever a formula could begin, even if the reader splits on the other separator."""
    text = re.sub(r"(?<=[;,\t\r\n])(?=\"*[=+\-@])", "'", text)
    return "'" + text if _FORMULA.match(text) else text
