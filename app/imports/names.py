"""Reads the channel and air time from a recorder's file name.

2011_04_04-Telejornal-1      date, channel, and the number of the part
RTP1_20110404_2000           channel, date, time
"""

import re
from collections.abc import Collection
from pathlib import PurePath

from app.imports.dates import DateOrder, read_moment
from app.imports.listing import Listing

_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?<!\d)(?:{_YEAR}([-_. ])\d\d?\1\d\d?|{_YEAR}[01]\d[0-3]\d|(?<![^\W_])\d\d?([-_. ])\d\d?\2{_YEAR})"
    r"(?=\D|$|\d{4}(?:\d\d)?(?!\d))"
)
_TIME = re.compile(
    r"[-_ T.]*([01]\d|2[0-3])([-_.:h]?)([0-5]\d)(?:(?:\2|m)([0-5]\d)s?)?(Z|\+\d\d:?\d\d)?(?![^\W_])",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"(?<![^\W_])([01]?\d|2[0-3])([h:])([0-5]\d)()()(?![^\W_])", re.IGNORECASE)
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
    if time := _TIME.match(after) or _CLOCK.search(after):
        text += f" {time[1]}:{time[3]}:{time[4] or '00'}{(time[5] or '').upper()}"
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


def _channel(fields: list[str], known_channels: Collection[str], recorder_style: bool) -> str | None:
    """The one field that is a channel of the archive already, else the only field that there is."""
    folded = {field.casefold() for field in fields}
    known = [channel for channel in known_channels if channel.casefold() in folded]
    if len(known) == 1:
        return known[0]
    return (
        fields[0] if len(fields) == 1 and recorder_style and not _NOT_A_CHANNEL.fullmatch(fields[0]) else None
    )
