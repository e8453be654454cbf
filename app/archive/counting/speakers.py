"""Each speaker's totals over the whole archive, and when they were last heard."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from sqlalchemy import Executable, bindparam, case, func, select
from sqlalchemy.orm import Session

from app.archive.tables.segments import COUNTED, Segment, Tally
from app.archive.tables.sheets import Ceded
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.records import batches
from celebvoices.media.limits import MAX_SECONDS


class LastHeard(NamedTuple):
    at: datetime
    """The end of the segment on air; the show's midnight if only its day is known."""
    day: date | None
    """Set if only the day is known."""


def total_speakers(session: Session, speaker_ids: Iterable[int]) -> None:
    """Sum the tallies. Time that several recordings of a channel hold is in the sum once."""
    for some in batches(speaker_ids):
        sums = select(
            Tally.speaker_id,
            func.sum(Tally.segment_count),
            func.sum(Tally.speech_ms),
            func.count(case((Tally.segment_count > 0, 1))),
            func.sum(Tally.suggested_count),
        )
        rows = session.execute(sums.where(Tally.speaker_id.in_(some)).group_by(Tally.speaker_id))
        totals = {row[0]: row[1:] for row in rows}
        twice = select(Ceded.speaker_id, func.sum(Ceded.speech_ms)).where(Ceded.speaker_id.in_(some))
        ceded = dict(session.execute(twice.group_by(Ceded.speaker_id)).all())
        speakers = select(Speaker).where(Speaker.id.in_(some)).execution_options(populate_existing=True)
        for speaker in session.scalars(speakers).all():
            counts = totals.get(speaker.id, (0, 0, 0, 0))
            speaker.segment_count, speech_ms, speaker.show_count, speaker.suggested_count = counts
            speaker.speech_ms = speech_ms - ceded.get(speaker.id, 0)
            last = last_heard(session, speaker.id)
            speaker.last_heard_at = last.at if last else None
        session.flush()


@cache
def _latest_segment() -> Executable:
    """It is in a show that began at most one longest show before the newest, which an index finds."""
    dated = (
        Segment.speaker_id == bindparam("speaker_id"),
        Segment.status == bindparam("status"),
        Segment.aired_at.is_not(None),
    )
    newest = select(Segment.recency).where(*dated).order_by(Segment.recency).limit(1).correlate(None)
    latest = (
        select(Segment.show_id, Segment.aired_at, Segment.duration_ms)
        .where(*dated, Segment.recency <= newest.scalar_subquery() + MAX_SECONDS)
        .order_by(Segment.aired_at.desc())
        .limit(1)
        .subquery()
    )
    return select(latest.c.aired_at, latest.c.duration_ms, Show.aired_at, Show.aired_on).join_from(
        latest, Show, Show.id == latest.c.show_id
    )


def last_heard(session: Session, speaker_id: int) -> LastHeard | None:
    """A show without an air time says nothing of when somebody spoke."""
    read = session.connection().execute
    found = [
        LastHeard(midnight if day else began + timedelta(milliseconds=duration_ms), day)
        for status in COUNTED
        for began, duration_ms, midnight, day in read(
            _latest_segment(), {"speaker_id": speaker_id, "status": status}
        )
    ]
    return max(found, key=lambda last: last.at, default=None)
