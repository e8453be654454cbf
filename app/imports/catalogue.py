"""A catalogue of recordings: CSV, as spreadsheets save it."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import charset_normalizer

from app.errors import Invalid
from app.imports.dates import DateOrder, evident_order, read_moment
from app.imports.listing import Listing

_HEADINGS = {
    "file": "file filename path filepath recording",
    "title": "title programme program show",
    "channel": "channel station",
    "date": "airedat aired date airdate datetime dateandtime broadcast broadcastat broadcastdate day",
    "time": "time airtime broadcasttime start starttime",
    "zone": "zone timezone tz",
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}

Row = dict[str, str]


@dataclass(frozen=True)
class Entry:
    line: int
    file: str
    listing: Listing


@dataclass(frozen=True)
class Catalogue:
    entries: list[Entry]
    ignored_columns: list[str]


def read_catalogue(path: Path, order: DateOrder | None = None) -> Catalogue:
    """Every row, or `Invalid` with the line and the value that cannot be read with certainty."""
    text = charset_normalizer.from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None:
        raise Invalid(f"{path.name} is not text. Save it as CSV UTF-8.")
    try:
        header, lines = _table(str(text))
        rows = {number: _row(number, header, cells) for number, cells in lines}
        orders = {evident_order(row.get("date") or row.get("time", "")) for row in rows.values()} - {None}
        if len(orders | {order} - {None}) > 1:
            raise ValueError(
                "its dates do not all have the day and the month in one order. Write 2011-04-25."
            )
        order = order or next(iter(orders), None)
        entries = [_entry(number, row, order) for number, row in rows.items()]
    except (ValueError, csv.Error) as error:
        raise Invalid(f"{path.name}: {error}") from None
    return Catalogue(entries, [heading for heading in header if heading and not _column(heading)])


def _tidy(cell: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", cell).strip()


def _column(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\W_]", "", heading).casefold())


def _table(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header and the filled rows below it, by the separator under which most headings are known."""
    candidates = []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        lines = [(reader.line_num, [_tidy(cell) for cell in cells]) for cells in reader]
        for position, (_, cells) in enumerate(lines[:50]):
            if "file" in (columns := [column for cell in cells if (column := _column(cell))]):
                candidates.append((columns, cells, lines[position + 1 :]))
    if not candidates:
        raise ValueError("no row has a heading named file. Use the headings file, title, channel, aired_at.")
    columns, header, lines = max(candidates, key=lambda candidate: len(candidate[0]))
    if twice := [cell for cell in header if _column(cell) and columns.count(_column(cell) or "") > 1]:
        raise ValueError(f"the headings {' and '.join(twice)} mean the same. Rename or remove one.")
    return header, [(number, cells) for number, cells in lines if any(cells) and cells != header]


def _row(line: int, header: list[str], cells: list[str]) -> Row:
    if any(cells[len(header) :]):
        raise ValueError(f"line {line} has more cells than there are headings. Put quotes around its text.")
    return {
        column: cell for heading, cell in zip(header, cells, strict=False) if (column := _column(heading))
    }


def _entry(line: int, row: Row, order: DateOrder | None) -> Entry:
    if not row.get("file"):
        raise ValueError(f"line {line} names no file.")
    time = re.sub(r"^(\d\d?)\.?(\d\d)$", r"\1:\2", row.get("time", ""))
    # A spreadsheet may write a date as its midnight, beside the column that has the time.
    date = re.sub(r"[ T]0?0:00(:00)?$", "", row.get("date", "")) if time else row.get("date", "")
    aired_at = None
    if text := f"{date} {time}".strip():
        try:
            aired_at = read_moment(text, order)
        except ValueError as error:
            cure = "Pass --date-order dmy or mdy, or write" if "first" in str(error) else "Write"
            raise ValueError(f'line {line}: "{text}" {error}. {cure} it like 2011-04-25 20:00.') from None
    if aired_at and not aired_at.tzinfo and (zone := row.get("zone")):
        try:
            aired_at = aired_at.replace(tzinfo=ZoneInfo(zone))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(
                f'line {line}: "{zone}" is not a time zone. Write it like Europe/Lisbon.'
            ) from None
    return Entry(line, row["file"], Listing(row.get("title") or None, row.get("channel") or None, aired_at))
