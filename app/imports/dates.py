"""Air times as people write them. What could mean two things raises `ValueError`, and is never guessed."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal, cast

from dateutil import parser

DateOrder = Literal["dmy", "mdy"]

_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d{1,2})[-/._ ]+(\d{1,2})[-/._ ]+(?:\d{4}|\d\d)(?![\d:])")
_SPREADSHEET_DAY_ZERO = datetime.fromisoformat("1899-12-30")
_DEFAULTS = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03")


def evident_order(text: str) -> DateOrder | None:
    """The order that a date such as 25/04/2011 gives away."""
    match = _DAY_AND_MONTH.search(text)
    if not match or (int(match[1]) > 12) == (int(match[2]) > 12):
        return None
    return "dmy" if int(match[1]) > 12 else "mdy"


def read_moment(text: str, order: DateOrder | None = None) -> datetime:
    """A date with an optional time; naive unless it states an offset."""
    if serial := re.fullmatch(r"(\d{5}(?:[.,]\d+)?)( .*)?", text):
        moment = _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(float(serial[1].replace(",", ".")) * 86400))
        text = f"{moment.date()}{serial[2] or f' {moment.time()}'}"
    day_first = False
    if match := _DAY_AND_MONTH.search(text):
        order = evident_order(text) or order
        if order is None and int(match[1]) != int(match[2]) and int(match[1]) <= 12:
            raise ValueError("could have the day or the month first")
        day_first = order == "dmy"
    elif not re.search(r"(19|20)\d\d|[^\W\d]{3}", text):
        raise ValueError("is not a date")
    # dateutil reads UTC+1 the POSIX way, as an hour behind.
    text = re.sub(r"(UTC|GMT)(?=[+-])", "", text.replace("_", "-"))
    try:
        # What the text leaves out is taken from the default, so two defaults show whether it is complete.
        first, second = (
            parser.parse(text, default=day, dayfirst=day_first, tzinfos=_zone) for day in _DEFAULTS
        )
    except parser.ParserError, OverflowError:
        raise ValueError("is not a date and time") from None
    if first != second:
        raise ValueError("lacks its day, month or year")
    return cast(datetime, first)


def _zone(name: str | None, offset_seconds: int | None) -> tzinfo | None:
    if name and offset_seconds is None:
        raise ValueError(
            f"names the zone {name}, and such abbreviations mean different things around the world"
        )
    if offset_seconds is None:
        return None
    return timezone(timedelta(seconds=offset_seconds)) if offset_seconds else UTC
