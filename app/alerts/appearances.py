"""Decides which appearances are news. An appearance is all that one speaker says in one show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

import numpy as np
from sqlalchemy import delete, or_, select, update
from sqlalchemy.orm import Session

from app.alerts import deliveries
from app.alerts.messages import Appearance, appearance_of
from app.alerts.models import Alert, Destination
from app.database import now
from app.matching.models import Archive
from app.reports.models import Sheet
from app.reports.pieces import SEGMENT
from app.settings import get_settings
from app.shows.models import Show
from app.speakers.models import Speaker

SHOWS_TOLD_AT_ONCE = 3
"""Enrolling a speaker finds them in many shows at a stroke; only the latest few are told."""


def announce(session: Session, show_ids: Sequence[int]) -> None:
    """Queue alerts for what is new in these shows, whose sheets have just been written."""
    told: Counter[int] = Counter()
    news = []
    for appearance in _record_new(session, set(show_ids)):
        told[appearance.speaker.id] += 1
        if told[appearance.speaker.id] <= SHOWS_TOLD_AT_ONCE:
            news.append(appearance)
    if news:
        for destination in session.scalars(select(Destination).filter_by(enabled=True)).all():
            wanted = destination.speaker_ids
            deliveries.tell(
                session, destination, [a for a in news if wanted is None or a.speaker.id in wanted]
            )


def _record_new(session: Session, show_ids: set[int]) -> Iterator[Appearance]:
    """The untold appearances in recent shows, latest first. An undated upload is as recent as its arrival."""
    since = now() - timedelta(hours=get_settings().alert_max_age_hours)
    dated_or_uploaded = or_(Show.aired_at.is_not(None), ~Show.backlog)
    recent = select(Show.id).where(Show.recency <= -int(since.timestamp()), dated_or_uploaded)
    if upgraded_at := session.scalar(select(Archive.upgraded_at)):
        # An upgrade finds more in the shows that it met, and none of that is news.
        recent = recent.where(Show.ready_at > upgraded_at)
    for show_id in session.scalars(recent.order_by(Show.recency, Show.id)).all():
        if show_id not in show_ids:
            continue
        segments = np.frombuffer(
            session.scalars(select(Sheet.segments).filter_by(show_id=show_id)).one(), SEGMENT
        )
        known = session.scalars(select(Alert.speaker_id).filter_by(show_id=show_id))
        new = set(segments["speaker"].tolist()).difference(known)
        for speaker in session.scalars(select(Speaker).where(Speaker.id.in_(new)).order_by(Speaker.id)).all():
            own = segments[segments["speaker"] == speaker.id]
            start_ms, end_ms = int(own["start_ms"].min()), int(own["end_ms"].max())
            session.add(Alert(show_id=show_id, speaker_id=speaker.id, start_ms=start_ms, end_ms=end_ms))
            yield appearance_of(speaker, session.get_one(Show, show_id), own)


def hand_over(session: Session, source_id: int, target_id: int) -> None:
    """After a merge, what was told under either name stays told, and who followed one follows both."""
    targets_shows = select(Alert.show_id).filter_by(speaker_id=target_id)
    session.execute(delete(Alert).filter_by(speaker_id=source_id).where(Alert.show_id.in_(targets_shows)))
    session.execute(update(Alert).filter_by(speaker_id=source_id).values(speaker_id=target_id))
    for destination in session.scalars(select(Destination)).all():
        if destination.speaker_ids and source_id in destination.speaker_ids:
            destination.speaker_ids = sorted({*destination.speaker_ids, target_id} - {source_id})
