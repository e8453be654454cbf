"""Keeps each show's sheet in step with its segments."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
from sqlalchemy import delete, exists, func, insert, select
from sqlalchemy.orm import Session

from app.database import lock
from app.records import batches
from app.reports.models import Sheet
from app.reports.pieces import SEGMENT, Records, totals_of
from app.segments.models import Segment
from app.shows.models import Show

SHOWS_AT_ONCE = 500


def rewrite(session: Session, show_ids: Sequence[int]) -> None:
    """Writers take turns from here to their commit, so revisions become visible in order."""
    lock(session, "sheets")
    revision = (session.scalar(select(func.max(Sheet.revision))) or 0) + 1
    for batch in batches(show_ids, SHOWS_AT_ONCE):
        facts = select(Show.id, Show.title, Show.channel, Show.aired_at, Show.date_only, Show.duration_ms)
        shows = {show[0]: show[1:] for show in session.execute(facts.where(Show.id.in_(batch)))}
        found = _segments(session, batch)
        sheets = []
        for show_id in batch:
            title, channel, aired_at, date_only, duration_ms = shows.get(show_id, ("", None, None, False, 0))
            segments, suggestions = found.get(show_id, (np.empty(0, SEGMENT), 0))
            sheets.append(
                {"show_id": show_id, "revision": revision, "title": title, "channel": channel}
                | {"aired_at": aired_at, "date_only": date_only}
                | {"duration_ms": duration_ms or 0, "suggestions": suggestions}
                | {"segments": segments.tobytes(), "totals": totals_of(segments, aired_at).tobytes()}
            )
        session.connection().execute(delete(Sheet).where(Sheet.show_id.in_(batch)))
        session.connection().execute(insert(Sheet), sheets)


def _segments(session: Session, show_ids: Sequence[int]) -> dict[int, tuple[Records, int]]:
    """Each show's counted segments in order of time, and its number of suggestions."""
    query = (
        select(Segment.id, Segment.speaker_id, Segment.start_ms, Segment.end_ms, Segment.confidence)
        .add_columns(Segment.status, Segment.show_id)
        .where(Segment.show_id.in_(show_ids), Segment.speaker_id.is_not(None))
        .order_by(Segment.show_id)
    )
    found = {}
    for show_id, group in groupby(session.connection().execute(query).all(), itemgetter(6)):
        rows = list(group)
        counted = np.array(
            [(*row[:5], row[5] == "confirmed") for row in rows if row[5] != "suggested"], SEGMENT
        )
        found[show_id] = counted[np.lexsort((counted["id"], counted["start_ms"]))], len(rows) - len(counted)
    return found


def missing(session: Session) -> Sequence[int]:
    """Analysed shows that have no sheet, such as those loaded straight into the database."""
    has_sheet = exists().where(Sheet.show_id == Show.id)
    return session.scalars(select(Show.id).where(Show.analysis_id.is_not(None), ~has_sheet)).all()
