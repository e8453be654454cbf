"""The columns of a chart over time: days, months or years."""

from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

MOST_COLUMNS = 93


class Period(NamedTuple):
    label: str
    first_day: date
    last_day: date


@lru_cache(maxsize=4096)
def _span(day: date, unit: str) -> tuple[str, date]:
    """The name and last day of the day, month or year that holds `day`."""
    if unit == "day":
        return f"{day.day} {day:%b %Y}", day
    if unit == "month":
        following = (day.replace(day=28) + timedelta(4)).replace(day=1)
        return f"{day:%b %Y}", following - timedelta(1)
    return str(day.year), date(day.year, 12, 31)


class Calendar:
    def __init__(self, first: date, last: date) -> None:
        length = (last - first).days
        self.unit = "day" if length < MOST_COLUMNS else "month" if length < MOST_COLUMNS * 30 else "year"
        self.periods: list[Period] = []
        while first <= last:
            label, end = _span(first, self.unit)
            self.periods.append(Period(label, first, min(end, last)))
            first = end + timedelta(1)
        self._by_label = {period.label: period for period in self.periods}

    def period_of(self, day: date) -> Period:
        return self._by_label[_span(day, self.unit)[0]]
