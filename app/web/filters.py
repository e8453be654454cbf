"""The templates' filters. Times are given in the reader's zone."""

from collections.abc import Callable
from datetime import UTC, date, datetime

from jinja2 import pass_context
from jinja2.runtime import Context

from app.archive.words.terms import naming
from app.core.formatting import clock, confidence, duration, excerpt, initials, percent, plural, written


@pass_context
def local(context: Context, moment: datetime) -> datetime:
    """The same instant in the reader's zone."""
    return moment.astimezone(context["zone"])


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
    "excerpt": excerpt,
    "initials": initials,
    "local": local,
    "naming": naming,
    "percent": percent,
    "plural": plural,
    "written": written,
    "zip": zip,
}
