"""CSV as spreadsheets save it: with any separator, title rows, empty rows and further columns."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from app.core.errors import Invalid

type Row = dict[str, str]
type Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    rows: dict[int, Row]
    """By line number, each cell under its column's name."""
    ignored_headings: list[str]


def read_table(path: Path, columns: Mapping[str, str], key: str = "file") -> Table:
    """`columns` names the column of each heading, written in lower case without spaces or punctuation.

    Every row has the `key` column filled. Else `Invalid` names the file and the line.
    """

    def column(heading: str) -> str | None:
        return columns.get(re.sub(r"[\W_]", "", heading).casefold())

    text = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None:
        raise Invalid(f"{path.name} is not text. Save it as CSV UTF-8.")
    # The header is the row in which, by any separator, most headings are known.
    candidates = [
        (cells, lines[position + 1 :])
        for lines in (_split(path, str(text), separator) for separator in ",;\t|")
        for position, (_, cells) in enumerate(lines[:50])
        if key in map(column, cells)
    ]
    if not candidates:
        known = ", ".join(dict.fromkeys(columns.values()))
        raise Invalid(f"{path.name}: no row has a heading named {key}. The headings are: {known}.")
    header, lines = max(candidates, key=lambda candidate: sum(bool(column(cell)) for cell in candidate[0]))
    names = [column(heading) for heading in header]
    if twice := [heading for heading in header if column(heading) and names.count(column(heading)) > 1]:
        raise Invalid(f"{path.name}: the headings {' and '.join(twice)} mean the same. Rename or remove one.")

    rows = {}
    for line, cells in lines:
        if any(cells[len(header) :]):
            raise Invalid(
                f"{path.name}: line {line} has more cells than headings. Put quotes around its text."
            )
        if any(cells) and cells != header:
            rows[line] = {name: cell for name, cell in zip(names, cells, strict=False) if name}
            if not rows[line].get(key):
                raise Invalid(f"{path.name}: line {line} names no {key}.")
    return Table(rows, [heading for heading in header if heading and not column(heading)])


def _split(path: Path, text: str, separator: str) -> list[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [
            (reader.line_num, [re.sub(r"[\s\x00-\x1f]+", " ", cell).strip() for cell in row])
            for row in reader
        ]
    except csv.Error as error:
        raise Invalid(f"{path.name}: line {reader.line_num}: {error}. Check its quotes.") from None
