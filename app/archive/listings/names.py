"""Reads the channel and air time from a recorder's file name.

2011_04_04-Telejornal-1      date, channel, and the number of the part
RTP1_20110404_2000           channel, date, time
"""

import re
from collections.abc import Collection
from pathlib import PurePath

from app.archive.listings.dates import DateOrder, read_moment
from app.archive.listings.listing import Listing
from app.archive.shows.ranges import evident_meaning

_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR}([-_. ])\d\d?\1\d\d?|{_YEAR}[01]\d[0-3]\d|(?<![^\W_])\d\d?([-_. ])\d\d?\2{_YEAR})"
    r"(?=\D|$|\d{4}(?:\d\d)?(?!\d))"
)
_AM_PM = r"[\s_]?[ap]\.?m"
_HALF = r"(?:[\s_]?(?P<half>[ap])\.?m\.?)"
_END = (
    r"(?P<dash>[\s_]?[-\u2013\u2014][\s_]?|\sto\s)(?P<end_hour>[0-2]?\d)"
    rf"(?:[:._h]?(?P<end_minute>[0-5]\d)(?P<end_second>[:.]?[0-5]\d)?|(?={_AM_PM}))"
    r"(?:[\s_]?(?P<end_half>[ap])\.?m\.?)?"
)
_ZONE = r"(?P<zone>Z|[\s_-]?(?:UTC|GMT)(?:[+-]\d\d?(?:[:_]?\d\d)?)?|[\s_]?[+\u2212]\d\d(?:[:_]?\d\d)?)"
_REST = rf"(?:(?<=:\d\d:\d\d)\.\d+)?{_HALF}?(?:{_END})?{_ZONE}?(?![^\W_])"
# Straight after the date, or else anywhere in a form that only a time has.
_TIMES = [
    re.compile(pattern + _REST, re.IGNORECASE)
    for pattern in (
        rf"^(?:[-_ T.]| at )*(?P<hour>[01]\d|2[0-3]|\d(?=[\d.:_-]{{2,6}}{_AM_PM}))(?P<mark>[-_.:h]?)"
        r"(?P<minute>[0-5]\d)(?:(?:(?P=mark)|m)(?P<second>[0-5]\d)s?)?",
        rf"(?<![^\W_])(?P<hour>[01]?\d|2[0-3])(?:[h:]|\.(?=\d\d{_AM_PM}))(?P<minute>[0-5]\d)"
        r"(?::(?P<second>[0-5]\d))?",
        rf"^[\s_]+(?P<hour>1[0-2]|[1-9])(?P<minute>)(?P<second>)(?=[-\u2013]\d\d?{_AM_PM})",
        rf"(?<![^\W_])(?<!\d\.)(?P<hour>1[0-2]|0?[1-9])(?P<minute>)(?P<second>)(?={_AM_PM})",
    )
]
# At the very end of a name, it would be the number of the part.
_OFFSET_IN_HOURS = re.compile(r"^(T[\d:]+-\d\d)(?=[\s_]+[^\W\d_])")
_NOT_A_CHANNEL = re.compile(r"\d+|vid(eo)?|aud(io)?|img|pxl|rec(ord(ing)?)?|capture|output", re.IGNORECASE)


def read_name(filename: str, known_channels: Collection[str] = (), order: DateOrder | None = None) -> Listing:
    stem = PurePath(filename).stem if re.search(r"\.(?!\d+$)\w{1,5}$", filename) else filename
    dates = list(_DATE.finditer(stem))
    if not dates:
        return Listing()
    if len(dates) > 1:
        return Listing(doubt="The name holds more than one date.")
    [date] = dates
    before, after = stem[: date.start()], _OFFSET_IN_HOURS.sub(r"\g<1>00", stem[date.end() :])
    text = re.sub(r"\D", "-", date[0])
    if time := next(filter(None, (pattern.search(after) for pattern in _TIMES)), None):
        text += f" {_spell(time)}"
        after = after[: time.start()] + after[time.end() :]

    fields = [field.strip() for field in re.split(r"[-_]", f"{before}-{after}") if field.strip(" .")]
    if fields and re.fullmatch(r"\d\d?", fields[-1]):
        fields.pop()
    channel = _channel(
        fields, known_channels, recorder_style=not before or (bool(time) and " " not in before)
    )
    try:
        aired_at = read_moment(text, order)
    except ValueError as error:
        return Listing(channel=channel, doubt=f"{date[0]} {error}.")
    doubt = "The name does not make clear which part is the channel." if fields and not channel else None
    return Listing(channel=channel, aired_at=aired_at, date_only=not time, doubt=doubt)


def _spell(time: re.Match[str]) -> str:
    """The time as `read_moment` takes it."""
    hour, minute = int(time["hour"]), int(time["minute"] or 0)
    start = f"{hour:02}:{minute:02}:{time['second'] or '00'}"
    half = f" {time['half']}m" if time["half"] and hour <= 12 else ""
    if time["end_half"]:
        half += f" to {time['end_hour']}:{time['end_minute'] or '00'} {time['end_half']}m"
    if time["zone"]:
        offset = re.sub(r"^[\s_-]?(Z|UTC|GMT)?|_", "", time["zone"].upper()).replace("\u2212", "-")
        return f"{start}{half} UTC{offset}"
    return start + half + (f" UTC-{time['end_hour']}:{time['end_minute']}" if _ends_in_offset(time) else "")


def _ends_in_offset(time: re.Match[str]) -> bool:
    """Whether what follows the hyphen is an offset, and not the end of a range."""
    if time["dash"] not in ("-", " -", "_-") or time["end_half"] or time["end_second"]:
        return False
    hour = int(time["hour"]) % 12 + 12 * (time["half"] in "pP") if time["half"] else int(time["hour"])
    after_minutes = int(time["end_hour"]) * 60 + int(time["end_minute"] or 0)
    meaning = evident_meaning(hour * 60 + int(time["minute"] or 0), after_minutes)
    is_iso = time[0].startswith("T") or time["dash"] != "-"
    return len(time["end_hour"]) == 2 and (meaning == "offset" or (meaning is None and is_iso))


def _channel(fields: list[str], known_channels: Collection[str], recorder_style: bool) -> str | None:
    """The one field that is a channel of the archive already, else the only field that there is."""
    folded = {field.casefold() for field in fields}
    known = [channel for channel in known_channels if channel.casefold() in folded]
    if len(known) == 1:
        return known[0]
    return (
        fields[0] if len(fields) == 1 and recorder_style and not _NOT_A_CHANNEL.fullmatch(fields[0]) else None
    )
