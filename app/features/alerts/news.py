"""Decides which appearances are news. An appearance is all that one speaker says in one show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

import numpy as np
from sqlalchemy import Select, delete, or_, select, update
from sqlalchemy.orm import Session

from app.archive.counting import overlaps
from app.archive.counting.appearances import Appearance, appearance_of
from app.archive.counting.packing import SEGMENT, Records, outside
from app.archive.counting.sheets import segments_of
from app.archive.tables.archive import Archive
from app.archive.tables.segments import Tally
from app.archive.tables.sheets import Sheet
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.database import now
from app.core.settings import get_settings
from app.features.alerts import deliveries
from app.features.alerts.tables import Alert, Destination

SHOWS_TOLD_AT_ONCE = 3
"""Enrolling a speaker finds them in many shows at a stroke; only the latest few are told."""
SHORTEST_NEWS_MS = 1000
"""Two recordings put a turn's edges in slightly different places, and what sticks out is no news."""


def tell_news(session: Session, show_ids: Sequence[int]) -> None:
    """Queue alerts for what is new in these shows, whose sheets have just been written."""
    told: Counter[int] = Counter()
    news = []
    for appearance in _record_new(session, set(show_ids)):
        told[appearance.speaker.id] += 1
        if told[appearance.speaker.id] <= SHOWS_TOLD_AT_ONCE:
            news.append(appearance)
    if news:
        for destination in session.scalars(
            select(Destination).filter_by(enabled=True, appearances=True)
        ).all():
            wanted = destination.speaker_ids
            deliveries.tell(
                session, destination, [a for a in news if wanted is None or a.speaker.id in wanted]
            )


def recent_shows(session: Session) -> Select[int]:
    """Those that can be news. An undated upload is as recent as its arrival."""
    since = now() - timedelta(hours=get_settings().alert_max_age_hours)
    dated_or_uploaded = or_(Show.aired_at.is_not(None), ~Show.backlog)
    recent = select(Show.id).where(Show.recency <= -int(since.timestamp()), dated_or_uploaded)
    upgraded_at = session.scalar(select(Archive.upgraded_at))
    # An upgrade finds more in the shows that it met, and none of that is news.
    return recent.where(Show.ready_at > upgraded_at) if upgraded_at else recent


def _record_new(session: Session, show_ids: set[int]) -> Iterator[Appearance]:
    """The untold appearances in recent shows, latest first."""
    for show_id in session.scalars(recent_shows(session).order_by(Show.recency, Show.id)).all():
        if show_id in show_ids:
            yield from _record_show(session, show_id)


def _record_show(session: Session, show_id: int) -> Iterator[Appearance]:
    """What was told from another recording of the same air time is recorded, and not told again."""
    segments = np.frombuffer(
        session.scalars(select(Sheet.segments).filter_by(show_id=show_id)).one(), SEGMENT
    )
    heard = select(Tally.speaker_id).filter_by(show_id=show_id).where(Tally.segment_count > 0)
    known = select(Alert.speaker_id).filter_by(show_id=show_id)
    new = select(Speaker).where(Speaker.id.in_(heard), Speaker.id.not_in(known)).order_by(Speaker.id)
    if not (speakers := session.scalars(new).all()):
        return
    elsewhere = _told_elsewhere(session, show_id)
    for speaker in speakers:
        own = segments[segments["speaker"] == speaker.id]
        if elsewhere is not None:
            told = elsewhere[elsewhere["speaker"] == speaker.id]
            own = outside(own, told)
            if not (own["end_ms"] - own["start_ms"] >= SHORTEST_NEWS_MS).any():
                if len(told):
                    session.add(Alert(show_id=show_id, speaker_id=speaker.id, start_ms=0, end_ms=0))
                continue
        start_ms, end_ms = int(own["start_ms"].min()), int(own["end_ms"].max())
        session.add(Alert(show_id=show_id, speaker_id=speaker.id, start_ms=start_ms, end_ms=end_ms))
        yield appearance_of(speaker, session.get_one(Show, show_id), own)


def _told_elsewhere(session: Session, show_id: int) -> Records | None:
    """The appearances (SEGMENT) told from other recordings of this show's time; None if it has no others."""
    told = []
    alerts = select(Alert.speaker_id, Alert.start_ms, Alert.end_ms).where(Alert.start_ms < Alert.end_ms)
    session.flush()
    for slot, near in overlaps.on_air_with(session, overlaps.slots(session, [show_id])).items():
        heard = segments_of(session, [each.slot.show_id for each in near if each.is_part])
        for other in overlaps.sharing_time(slot, near, heard):
            rows = session.execute(alerts.filter_by(show_id=other.show_id))
            spans = overlaps.shifted(np.array([(0, *row, 0, False) for row in rows], SEGMENT), other, slot)
            told.append(spans[(spans["end_ms"] > 0) & (spans["start_ms"] < slot.end_ms - slot.start_ms)])
    return np.concatenate(told) if told else None


def hand_over(session: Session, source_id: int, target_id: int) -> None:
    """After a merge, what was told under either name stays told, and who followed one follows both."""
    targets_shows = select(Alert.show_id).filter_by(speaker_id=target_id)
    session.execute(delete(Alert).filter_by(speaker_id=source_id).where(Alert.show_id.in_(targets_shows)))
    session.execute(update(Alert).filter_by(speaker_id=source_id).values(speaker_id=target_id))
    for destination in session.scalars(select(Destination)).all():
        if destination.speaker_ids and source_id in destination.speaker_ids:
            destination.speaker_ids = sorted({*destination.speaker_ids, target_id} - {source_id})
