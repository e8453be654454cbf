"""Reads the channel and air time from a recorder's file name.

2011_04_04-Telejornal-1      date, channel, and the number of the part
RTP1_20110404_2000           channel, date, time
"""

import re
from collections.abc import Collection
from pathlib import PurePath

from app.imports.dates import DateOrder, read_moment
from app.imports.listing import Listing
from app.shows.ranges import evident_meaning

_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR}([-_. ])\d\d?\1\d\d?|{_YEAR}[01]\d[0-3]\d|(?<![^\W_])\d\d?([-_. ])\d\d?\2{_YEAR})"
    r"(?=\D|$|\d{4}(?:\d\d)?(?!\d))"
)
_HALF = r"(?:[\s_]?(?P<half>[ap])\.?m\.?)"
_OFFSET = r"(?P<offset>Z|\+\d\d:?\d\d)"
_END = r"(?P<end>-(?P<end_hour>[0-2]?\d)[:.h]?(?P<end_minute>[0-5]\d)(?:[\s_]?(?P<end_half>[ap])m)?)"
_REST = rf"{_HALF}?(?:{_OFFSET}|{_END})?(?![^\W_])"
# Straight after the date, or else anywhere in a form that only a time has.
_TIMES = [
    re.compile(pattern + _REST, re.IGNORECASE)
    for pattern in (
        r"^(?:[-_ T.]| at )*(?P<hour>[01]\d|2[0-3]|\d(?=[\d.:_-]{2,6}[\s_]?[ap]m))(?P<mark>[-_.:h]?)"
        r"(?P<minute>[0-5]\d)(?:(?:(?P=mark)|m)(?P<second>[0-5]\d)s?)?",
        r"(?<![^\W_])(?P<hour>[01]?\d|2[0-3])(?:[h:]|\.(?=\d\d[\s_]?[ap]m))(?P<minute>[0-5]\d)"
        r"(?::(?P<second>[0-5]\d))?",
        r"(?<![^\W_])(?<!\d\.)(?P<hour>1[0-2]|0?[1-9])(?P<minute>)(?P<second>)(?=[\s_]?[ap]m)",
    )
]
_NOT_A_CHANNEL = re.compile(r"\d+|vid(eo)?|aud(io)?|img|pxl|rec(ord(ing)?)?|capture|output", re.IGNORECASE)


def read_name(filename: str, known_channels: Collection[str] = (), order: DateOrder | None = None) -> Listing:
    stem = PurePath(filename).stem if re.search(r"\.(?!\d+$)\w{1,5}$", filename) else filename
    dates = list(_DATE.finditer(stem))
    if not dates:
        return Listing()
    if len(dates) > 1:
        return Listing(doubt="The name holds more than one date.")
    [date] = dates
    before, after = stem[: date.start()], stem[date.end() :]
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
    if not time["end"]:
        return start + half + (time["offset"] or "").upper()
    end = f"{int(time['end_hour']):02}:{time['end_minute']}"
    if time["end_half"]:
        return f"{start}{half} to {end} {time['end_half']}m"
    start_minutes = (hour % 12 + 12 * ("p" in half.lower()) if half else hour) * 60 + minute
    meaning = evident_meaning(start_minutes, int(time["end_hour"]) * 60 + int(time["end_minute"]))
    is_offset = meaning == "offset" or (meaning is None and time[0].startswith("T"))
    return start + half + (f" UTC-{end}" if is_offset else "")


def _channel(fields: list[str], known_channels: Collection[str], recorder_style: bool) -> str | None:
    """The one field that is a channel of the archive already, else the only field that there is."""
    folded = {field.casefold() for field in fields}
    known = [channel for channel in known_channels if channel.casefold() in folded]
    if len(known) == 1:
        return known[0]
    return (
        fields[0] if len(fields) == 1 and recorder_style and not _NOT_A_CHANNEL.fullmatch(fields[0]) else None
    )
