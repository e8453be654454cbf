"""Quarter hours of UTC, and the local day and time band that each falls in.

Midnight, daylight-saving changes and band edges all lie on a quarter hour in every zone in use, so
time that is kept by the quarter hour can be counted in any zone and any bands without being cut again.
"""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

type Integers = NDArray[np.int64]

QUARTER_MS = 15 * 60 * 1000
QUARTERS_A_DAY = 96
UNDATED = -(2**31)  # stands for the quarter, day and band of a show that has no air time
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
DEFAULT_BANDS = "00:00,06:00,12:00,18:00"


def epoch_ms(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(milliseconds=1)


def day_number(day: date) -> int:
    return (day - EPOCH.date()).days


def date_of(day: int) -> date:
    return EPOCH.date() + timedelta(days=day)


def local_quarters(quarters: Integers, zone: ZoneInfo) -> Integers:
    """What the wall clock reads in each quarter of UTC, in quarters since local 1970-01-01 00:00."""

    def offset(quarter: int) -> int:
        moment = datetime.fromtimestamp(quarter * QUARTER_MS // 1000, zone)
        return (moment.utcoffset() or timedelta()) // timedelta(milliseconds=QUARTER_MS)

    days, day_index = np.unique(quarters // QUARTERS_A_DAY, return_inverse=True)
    starts = (days * QUARTERS_A_DAY).tolist()
    first = np.array([offset(start) for start in starts], np.int64)
    last = np.array([offset(start + QUARTERS_A_DAY - 1) for start in starts], np.int64)
    offsets = first[day_index]
    changing = (first != last)[day_index]
    offsets[changing] = [offset(quarter) for quarter in quarters[changing].tolist()]
    return quarters + offsets


@dataclass(frozen=True)
class Bands:
    """Time bands by their starts, in quarters after midnight. The last runs round to the first."""

    starts: tuple[int, ...]

    @classmethod
    def parse(cls, text: str) -> Bands:
        return cls(
            tuple(sorted({quarter_of_day(start) for start in re.split(r"[,;\s]+", text.strip(",; "))}))
        )

    def __str__(self) -> str:
        return ",".join(map(clock_time, self.starts))

    def start_at(self, quarters: Integers) -> Integers:
        """The start of the band that holds each of these local quarters."""
        starts = np.array(self.starts, np.int64)
        of_day = starts[np.searchsorted(starts, np.arange(QUARTERS_A_DAY), side="right") - 1]
        return of_day[quarters % QUARTERS_A_DAY]

    def label(self, start: int) -> str:
        end = self.starts[(self.starts.index(start) + 1) % len(self.starts)]
        return f"{clock_time(start)}\N{EN DASH}{clock_time(end or QUARTERS_A_DAY)}"


def quarter_of_day(text: str) -> int:
    """Read `6`, `06:00` or `19h45`."""
    found = re.fullmatch(r"([01]?[0-9]|2[0-4])(?:[:h](00|15|30|45)?)?", text)
    if not found:
        raise ValueError(f"a time band starts on a quarter hour, such as 06:00 or 19:45, not {text!r}")
    return (int(found[1]) * 4 + int(found[2] or 0) // 15) % QUARTERS_A_DAY


def clock_time(quarter: int) -> str:
    return f"{quarter // 4:02}:{quarter % 4 * 15:02}"
