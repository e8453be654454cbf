"""Air times as people write them. What could mean two things raises `ValueError`, and is never guessed."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal

from dateutil import parser

from app.archive.shows.ranges import Hyphen, evident_meaning, without_false_offset

DateOrder = Literal["dmy", "mdy"]

_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d{1,2})[-/._ ]+(\d{1,2})[-/._ ]+(?:\d{4}|\d\d)(?![\d:])")
_CLOCK = r"\d\d?(?:[:h]\d\d(?::\d\d)?|h)"
_RANGE = re.compile(
    r"(?<![\d:+/.-])(?<!\dh)(?P<start>(?P<hour>\d\d?)(?:[:h](?P<minute>\d\d)(?P<seconds>:\d\d(?:\.\d+)?)?|h|(?=.*m\.?$)))"
    r"(?P<half> ?[ap]\.?m\.?)?(?P<dash> ?[-\u2013\u2014] ?| to |(?<=:\d\d)/)"
    rf"(?P<end>{_CLOCK}|\d\d?(?= ?[ap]))(?: ?(?P<end_half>[ap])\.?m\.?)?(?![\d:])",
    re.IGNORECASE,
)
_RANGE_WITHOUT_COLONS = re.compile(r"(?<=\d )(\d\d)\.?(\d\d ?[-\u2013\u2014] ?\d\d)\.?(\d\d)$")
_MONTH = "|".join(names[0] for names in parser.parserinfo.MONTHS)
_RANGE_OF_DAYS = re.compile(
    rf"^(?=.*(?:{_MONTH}))((?:[a-z]+\.?,? )*\d\d?) ?[-\u2013\u2014] ?\d\d?(?=,? (?:{_MONTH}|\d{{4}}))",
    re.IGNORECASE,
)
_SPREADSHEET_DAY_ZERO = datetime.fromisoformat("1899-12-30")
_DEFAULTS = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03")


class UnclearOrder(ValueError):
    """As in 03/04/2011."""


def evident_order(text: str) -> DateOrder | None:
    """The order that a date such as 25/04/2011 gives away."""
    match = _DAY_AND_MONTH.search(text)
    if not match or (int(match[1]) > 12) == (int(match[2]) > 12):
        return None
    return "dmy" if int(match[1]) > 12 else "mdy"


def common_hyphen(times: Sequence[str]) -> set[Hyphen]:
    """What the plainest of these times, such as 20:00-21:00 or 20:00-05:00, give away about the rest."""
    readings = [_readings(found) for text in times if (found := _find_range(text))]
    return {sure for sure, _ in readings if sure} or {likely for _, likely in readings if likely}


def _find_range(text: str) -> re.Match[str] | None:
    return _RANGE.search(_RANGE_WITHOUT_COLONS.sub(r"\1:\2:\3", text))


def _readings(found: re.Match[str]) -> tuple[Hyphen | None, Hyphen | None]:
    """What the hyphen means by its spelling or its numbers, and what it is likely to mean."""
    end = re.fullmatch(r"(\d\d):(\d\d)", found["end"])
    if not (end and found["minute"] and found["dash"] in ("-", " -")) or found["half"] or found["end_half"]:
        return "range", None
    if found["seconds"] and end[0] == "00:00":
        return "offset", None  # RFC 3339 writes UTC so
    meaning = evident_meaning(int(found["hour"]) * 60 + int(found["minute"]), int(end[1]) * 60 + int(end[2]))
    if meaning == "range":
        return "range", None
    is_iso = found["seconds"] or found["dash"] == " -" or found.string[: found.start()].endswith("T")
    return "offset" if is_iso else None, meaning


def _without_end(text: str, hyphen: Hyphen | None) -> str:
    """A range means its start."""
    text = _RANGE_OF_DAYS.sub(r"\1", text)
    if not (found := _find_range(text)):
        return text
    text, (sure, likely) = found.string, _readings(found)
    if (meaning := sure or hyphen or likely) == "offset":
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
            raise UnclearOrder("could have the day or the month first")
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
    latest_today = datetime.now(UTC).date() + timedelta(days=1)  # of any zone
    if first.date() > latest_today and str(first.year) not in text:
        first = first.replace(year=first.year - 100)  # its two digits were this year's
    return without_false_offset(first)


def _zone(name: str | None, offset_seconds: int | None) -> tzinfo | None:
    if name and offset_seconds is None:
        raise ValueError(
            f"names the zone {name}, and such abbreviations mean different things around the world"
        )
    if offset_seconds is None:
        return None
    if abs(offset_seconds) >= 86400:
        raise ValueError("has an offset that no zone has")
    return timezone(timedelta(seconds=offset_seconds)) if offset_seconds else UTC
