"""What follows a time and a hyphen is the end of a range, 20:00-21:00, or an offset, 20:00-05:00."""

from datetime import datetime, timedelta
from typing import Literal

type Hyphen = Literal["range", "offset"]

_LONGEST_SHOW_MINUTES = 6 * 60
_WESTERN_OFFSETS = {*range(60, 12 * 60 + 1, 60), 150, 210, 270, 570}


def is_western_offset(minutes: int) -> bool:
    """Whether any zone is, or lately was, so many minutes behind UTC."""
    return minutes in _WESTERN_OFFSETS


def without_false_offset(moment: datetime) -> datetime:
    """Parsers take the end of 20:00-21:00 for an offset. It is a range, and means its start."""
    behind_minutes = -(moment.utcoffset() or timedelta()) // timedelta(minutes=1)
    is_range = behind_minutes > 0 and not is_western_offset(behind_minutes)
    return moment.replace(tzinfo=None) if is_range else moment


def evident_meaning(start_minutes: int, after_minutes: int) -> Hyphen | None:
    """None when it could be either, as 08:00-09:00 could."""
    if not is_western_offset(after_minutes):
        return "range"
    return None if 0 < (after_minutes - start_minutes) % (24 * 60) <= _LONGEST_SHOW_MINUTES else "offset"
