"""Air times as people write them. What could mean two things raises `ValueError`, and is never guessed."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal

from dateutil import parser

from app.shows.ranges import Hyphen, evident_meaning

DateOrder = Literal["dmy", "mdy"]

_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d{1,2})[-/._ ]+(\d{1,2})[-/._ ]+(?:\d{4}|\d\d)(?![\d:])")
_CLOCK = r"\d\d?(?:[:h]\d\d(?::\d\d)?|h)"
_RANGE = re.compile(
    r"(?<![\d:+/.-])(?<!\dh)(?P<start>(?P<hour>\d\d?)(?:[:h](?P<minute>\d\d)(?P<seconds>:\d\d(?:\.\d+)?)?|h|(?=.*m\.?$)))"
    r"(?P<half> ?[ap]\.?m\.?)?(?P<dash> ?[-\u2013\u2014] ?| to )"
    rf"(?P<end>{_CLOCK}|\d\d?(?= ?[ap]))(?: ?(?P<end_half>[ap])\.?m\.?)?(?![\d:])",
    re.IGNORECASE,
)
_SPREADSHEET_DAY_ZERO = datetime.fromisoformat("1899-12-30")
_DEFAULTS = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03")


def evident_order(text: str) -> DateOrder | None:
    """The order that a date such as 25/04/2011 gives away."""
    match = _DAY_AND_MONTH.search(text)
    if not match or (int(match[1]) > 12) == (int(match[2]) > 12):
        return None
    return "dmy" if int(match[1]) > 12 else "mdy"


def evident_hyphen(text: str) -> Hyphen | None:
    """What a time such as 20:00-21:00 or 20:00-05:00 gives away."""
    if not (found := _RANGE.search(text)):
        return None
    end = re.fullmatch(r"(\d\d):(\d\d)", found["end"])
    if not (end and found["minute"] and found["dash"] in ("-", " -")) or found["half"] or found["end_half"]:
        return "range"
    meaning = evident_meaning(int(found["hour"]) * 60 + int(found["minute"]), int(end[1]) * 60 + int(end[2]))
    is_iso = found["seconds"] or found["dash"] == " -" or text[: found.start()].endswith("T")
    return meaning or ("offset" if is_iso else None)


def _without_end(text: str, hyphen: Hyphen | None) -> str:
    """A range means its start."""
    if not (found := _RANGE.search(text)) or (meaning := evident_hyphen(text) or hyphen) == "offset":
        return text
    if meaning is None:
        raise ValueError("could end in a range or in an offset from UTC")
    half = found["half"] or ""
    if found["end_half"] and not half and int(found["hour"]) <= 12:
        # 8-9 PM starts in the evening, and 11-1 PM in the morning.
        crosses = int(found["hour"]) % 12 > int(re.split(r"\D", found["end"])[0]) % 12
        half = " pm" if (found["end_half"].lower() == "p") != crosses else " am"
    return text[: found.start()] + found["start"] + half + text[found.end() :]


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """A two-digit year is the latest that is not in the future."""
        this_year = datetime.now(UTC).year
        return year if century_specified or year >= 100 else this_year - (this_year - year) % 100


_PARSER = parser.parser(_Calendar())


def read_moment(text: str, order: DateOrder | None = None, hyphen: Hyphen | None = None) -> datetime:
    """A date with an optional time; naive unless it states an offset."""
    if serial := re.fullmatch(r"(\d{5}(?:[.,]\d+)?)( .*)?", text):
        moment = _SPREADSHEET_DAY_ZERO + timedelta(seconds=round(float(serial[1].replace(",", ".")) * 86400))
        text = f"{moment.date()}{serial[2] or f' {moment.time()}'}"
    text, day_first = _without_end(text, hyphen), False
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
            _PARSER.parse(text, default=day, dayfirst=day_first, tzinfos=_zone) for day in _DEFAULTS
        )
    except parser.ParserError, OverflowError:
        raise ValueError("is not a date and time") from None
    if first != second:
        raise ValueError("lacks its day, month or year")
    return first


def _zone(name: str | None, offset_seconds: int | None) -> tzinfo | None:
    if name and offset_seconds is None:
        raise ValueError(
            f"names the zone {name}, and such abbreviations mean different things around the world"
        )
    if offset_seconds is None:
        return None
    return timezone(timedelta(seconds=offset_seconds)) if offset_seconds else UTC
