"""A quote's id is its air time in tenths of a second, and then its show's id.

A full-text index gives its rows in the order of their ids. So the newest matches come first without sorting,
and a period is a range of ids.
"""

from datetime import UTC, datetime

from app.archive.tables.shows import Show

SHOW_BITS = 26
TENTH = 1 << SHOW_BITS
_SECONDS_BEFORE_1970 = 2_300_000_000


def first_key(unix_seconds: float) -> int:
    """Before 1897 and after 2300 all times are alike, which keeps a key within 63 bits."""
    return min(max(round((unix_seconds + _SECONDS_BEFORE_1970) * 10), 0), 128_000_000_000) * TENTH


def key_of(show: Show, start_ms: int) -> int:
    """An undated show goes by its arrival."""
    return first_key(-show.recency) + start_ms // 100 * TENTH + show.id


def moment_of(key: int) -> datetime:
    return datetime.fromtimestamp((key >> SHOW_BITS) / 10 - _SECONDS_BEFORE_1970, UTC)
