"""How times, durations and counts read on a page; the templates' filters."""

from collections.abc import Callable
from datetime import UTC, date, datetime

from jinja2 import pass_context
from jinja2.runtime import Context


def clock(ms: float) -> str:
    """A position in a show, as a player gives it: 4:05, 1:04:05."""
    minutes, seconds = divmod(int(ms // 1000), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def duration(ms: float) -> str:
    """A length of time in its two largest units: 4.2 s, 3 min 20 s, 12 h 5 min."""
    if ms < 59_950:
        return f"{round(ms / 1000, 1):g} s"
    minutes, seconds = divmod(round(ms / 1000), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours:,} h {minutes} min" if minutes else f"{hours:,} h"
    return f"{minutes} min {seconds} s" if seconds else f"{minutes} min"


def percent(fraction: float, digits: int = 0) -> str:
    return f"{fraction:.{digits}%}"


def confidence(fraction: float) -> str:
    """Never rounded up to 100%: only a person is certain."""
    return ">99%" if fraction > 0.99 else percent(fraction)


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def initials(name: str) -> str:
    letters = [word[0] for word in name.split() if word[0].isalpha()] or [name[:1]]
    return (letters[0] + (letters[-1] if len(letters) > 1 else "")).upper()


@pass_context
def local(context: Context, moment: datetime) -> datetime:
    """The same instant in the reader's zone."""
    return moment.astimezone(context["zone"])


def written(when: date, date_only: bool) -> str:
    """4 Jan 2027, 14:05; or the day alone."""
    return f"{when.day} {when:%b %Y}" if date_only else f"{when.day} {when:%b %Y, %H:%M}"


@pass_context
def day(context: Context, value: date) -> str:
    return written(local(context, value) if isinstance(value, datetime) else value, date_only=True)


@pass_context
def day_and_time(context: Context, moment: datetime, date_only: bool = False) -> str:
    return written(local(context, moment), date_only)


@pass_context
def ago(context: Context, moment: datetime) -> str:
    """How long ago within the last day, and the date and time otherwise."""
    minutes = (datetime.now(UTC) - moment).total_seconds() // 60
    if not 0 <= minutes < 24 * 60:
        return day_and_time(context, moment)
    if minutes >= 60:
        return f"{minutes // 60:.0f} h ago"
    return f"{minutes:.0f} min ago" if minutes else "just now"


FILTERS: dict[str, Callable[..., object]] = {
    "ago": ago,
    "clock": clock,
    "confidence": confidence,
    "date": day,
    "datetime": day_and_time,
    "duration": duration,
    "initials": initials,
    "local": local,
    "percent": percent,
    "plural": plural,
    "written": written,
}
