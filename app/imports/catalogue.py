"""A catalogue of recordings: a table of their titles, channels and air times."""

import re
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from app.errors import Invalid
from app.imports.dates import DateOrder, evident_order, read_moment
from app.imports.listing import Listing
from app.imports.tables import Row, read_table

_HEADINGS = {
    "file": "file filename path filepath recording",
    "title": "title programme program show",
    "channel": "channel station",
    "date": "airedat aired date airdate datetime dateandtime broadcast broadcastat broadcastdate day",
    "time": "time airtime broadcasttime start starttime",
    "zone": "zone timezone tz",
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}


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
    table = read_table(path, _COLUMNS)
    orders = {order, *(evident_order(row.get("date") or row.get("time", "")) for row in table.rows.values())}
    if len(orders := orders - {None}) > 1:
        raise Invalid(f"{path.name}: its dates do not have the day and month in one order. Write 2011-04-25.")
    try:
        entries = [_entry(line, row, next(iter(orders), None)) for line, row in table.rows.items()]
    except ValueError as error:
        raise Invalid(f"{path.name}: {error}") from None
    return Catalogue(entries, table.ignored_headings)


def _entry(line: int, row: Row, order: DateOrder | None) -> Entry:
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
        except ZoneInfoNotFoundError, ValueError, OSError:
            raise ValueError(
                f'line {line}: "{zone}" is not a time zone. Write it like Europe/Lisbon.'
            ) from None
    at_midnight = aired_at is not None and not (aired_at.hour or aired_at.minute or aired_at.second)
    date_only = at_midnight and not re.search(r"\d[:h]\d|\d ?am", text, re.IGNORECASE)
    listing = Listing(row.get("title") or None, row.get("channel") or None, aired_at, date_only)
    return Entry(line, row["file"], listing)
