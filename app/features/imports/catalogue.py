"""A catalogue of recordings: a table of their titles, channels and air times."""

import re
from dataclasses import dataclass
from pathlib import Path

from app.archive.listings.dates import DateOrder, UnclearOrder, common_hyphen, evident_order, read_moment
from app.archive.listings.listing import Listing
from app.archive.shows.ranges import Hyphen
from app.core.csv_reading import Row, read_table
from app.core.errors import Invalid
from app.core.schemas import read_zone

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
    hyphens = common_hyphen([_time(row) or row.get("date", "") for row in table.rows.values()])
    if not hyphens and any(row.get("date") and row.get("time") for row in table.rows.values()):
        hyphens = {"range"}  # as in a schedule
    order, hyphen = next(iter(orders), None), hyphens.pop() if len(hyphens) == 1 else None
    try:
        entries = [_entry(line, row, order, hyphen) for line, row in table.rows.items()]
    except ValueError as error:
        raise Invalid(f"{path.name}: {error}") from None
    return Catalogue(entries, table.ignored_headings)


def _time(row: Row) -> str:
    """2000, 20-21, 20.00-21.00 and 8.30 pm, with colons."""
    text = row.get("time", "")
    if hours := re.fullmatch(r"(\d\d?) ?[-\u2013\u2014] ?(\d\d?)h?", text):
        return f"{hours[1]}:00 to {hours[2]}:00"
    if re.fullmatch(r"(\d\d?\.?\d\d( ?[ap]\.?m\.?)?( ?[-\u2013\u2014] ?| to |$)){1,2}", text, re.IGNORECASE):
        return re.sub(r"(\d\d?)\.?(\d\d)(?!\d)", r"\1:\2", text)
    return text


def _entry(line: int, row: Row, order: DateOrder | None, hyphen: Hyphen | None) -> Entry:
    time = _time(row)
    # A spreadsheet may write a date as its midnight, beside the column that has the time.
    date = re.sub(r"[ T]0?0:00(:00)?$", "", row.get("date", "")) if time else row.get("date", "")
    aired_at = None
    if text := f"{date} {time}".strip():
        try:
            aired_at = read_moment(text, order, hyphen)
        except ValueError as error:
            cure = "Pass --date-order dmy or mdy, or write" if isinstance(error, UnclearOrder) else "Write"
            raise ValueError(f'line {line}: "{text}" {error}. {cure} it like 2011-04-25 20:00.') from None
    if aired_at and not aired_at.tzinfo and (zone := row.get("zone")):
        try:
            aired_at = aired_at.replace(tzinfo=read_zone(zone))
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
    at_midnight = aired_at is not None and not (aired_at.hour or aired_at.minute or aired_at.second)
    date_only = at_midnight and not re.search(r"\d[:h]\d|\d ?a\.?m", text, re.IGNORECASE)
    listing = Listing(row.get("title") or None, row.get("channel") or None, aired_at, date_only)
    return Entry(line, row["file"], listing)
