"""Keeps each show's sheet in step with its segments, and with the recordings that overlap it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from sqlalchemy import delete, exists, func, insert, select
from sqlalchemy.orm import Session

from app.archive.counting import overlaps
from app.archive.counting.overlaps import ShowSegments
from app.archive.counting.packing import SEGMENT, Records, totals_of
from app.archive.counting.speakers import total_speakers
from app.archive.tables.archive import lock_archive
from app.archive.tables.segments import Segment
from app.archive.tables.sheets import STALE, Ceded, Sheet
from app.archive.tables.shows import Show
from app.core.database import lock
from app.core.records import batches

SHOWS_AT_ONCE = 500
_FACTS = ("title", "channel_id", "aired_at", "aired_on", "date_only", "duration_ms")
_DELETED = dict.fromkeys(_FACTS) | {"title": "", "date_only": False}


def rewrite(session: Session, changed_ids: Sequence[int], speaker_ids: Collection[int] = ()) -> list[int]:
    """Write the sheets of these shows, and of those that they overlap or overlapped; gives all their ids.

    These speakers' totals follow. Writers take turns from here to their commit, so revisions become visible
    in order.
    """
    lock(session, "sheets")
    revision = (session.scalar(select(func.max(Sheet.revision))) or 0) + 1
    former = select(Sheet.show_id, Sheet.channel_id, Sheet.aired_at, Sheet.date_only, Sheet.duration_ms)
    show_ids = set(changed_ids)
    for batch in batches(changed_ids, SHOWS_AT_ONCE):
        slots = overlaps.slots_of(session.execute(former.where(Sheet.show_id.in_(batch))))
        show_ids |= overlaps.affected_by(session, [*slots, *overlaps.slots(session, batch)])
    speakers = set(speaker_ids)
    for batch in batches(sorted(show_ids), SHOWS_AT_ONCE):
        speakers |= _write(session, batch, revision)
    total_speakers(session, speakers)
    return sorted(show_ids)


def _write(session: Session, show_ids: list[int], revision: int) -> set[int]:
    """Gives the speakers whose time counted from another recording has changed."""
    facts = select(Show.id, *(getattr(Show, name) for name in _FACTS)).where(Show.id.in_(show_ids))
    shows = {row[0]: dict(zip(_FACTS, row[1:], strict=True)) for row in session.execute(facts)}
    around = overlaps.on_air_with(session, overlaps.slots(session, show_ids))
    heard = segments_of(session, {*show_ids, *(n.slot.show_id for near in around.values() for n in near)})
    cut = {slot.show_id: overlaps.counted(slot, near, heard) for slot, near in around.items() if near[1:]}
    sheets = []
    for show_id in show_ids:
        show: dict[str, Any] = shows.get(show_id, _DELETED)
        segments = cut.get(show_id, heard[show_id].segments)
        sheets.append(
            show
            | {"show_id": show_id, "revision": revision}
            | {"duration_ms": show["duration_ms"] or 0, "suggestions": heard[show_id].suggestions}
            | {"segments": segments.tobytes(), "totals": totals_of(segments, show["aired_at"]).tobytes()}
        )
    write = session.connection().execute
    write(delete(Sheet).where(Sheet.show_id.in_(show_ids)))
    write(insert(Sheet), sheets)

    ceded = {
        (show_id, speaker_id, ms)
        for show_id, segments in cut.items()
        for speaker_id, ms in (_time_by_speaker(heard[show_id].segments) - _time_by_speaker(segments)).items()
    }
    columns = Ceded.__table__.columns
    before = set(map(tuple, write(delete(Ceded).where(Ceded.show_id.in_(show_ids)).returning(*columns))))
    if ceded:
        write(insert(Ceded), [dict(zip(columns.keys(), row, strict=True)) for row in ceded])
    return {speaker_id for _, speaker_id, _ in before ^ ceded}


def _time_by_speaker(segments: Records) -> Counter[int]:
    times: Counter[int] = Counter()
    for speaker_id, start_ms, end_ms in segments[["speaker", "start_ms", "end_ms"]].tolist():
        times[speaker_id] += end_ms - start_ms
    return times


def segments_of(session: Session, show_ids: Collection[int]) -> dict[int, ShowSegments]:
    """Each show's named and confirmed segments in order of time, its rejections and its suggestions."""
    counted: dict[int, list[tuple[Any, ...]]] = defaultdict(list)
    rejections: dict[int, list[tuple[Any, ...]]] = defaultdict(list)
    suggestions: Counter[int] = Counter()
    times = Segment.start_ms, Segment.end_ms
    read = session.connection().execute
    for batch in batches(show_ids):
        segments = select(Segment.show_id).where(Segment.show_id.in_(batch))
        named = segments.add_columns(
            Segment.status, Segment.id, Segment.speaker_id, *times, Segment.confidence
        )
        for show_id, status, *segment in read(named.where(Segment.speaker_id.is_not(None))).all():
            if status == "suggested":
                suggestions[show_id] += 1
            else:
                counted[show_id].append((*segment, status == "confirmed"))
        reviewed = segments.add_columns(Segment.rejected, *times).where(Segment.review_id.is_not(None))
        for show_id, rejected, start_ms, end_ms in read(reviewed):
            rejections[show_id] += [(0, speaker_id, start_ms, end_ms, 0, False) for speaker_id in rejected]
    return {
        show_id: ShowSegments(
            np.array(sorted(counted[show_id], key=lambda row: (row[2], row[0])), SEGMENT),
            np.array(rejections[show_id], SEGMENT),
            suggestions[show_id],
        )
        for show_id in show_ids
    }


def catch_up(session: Session) -> bool:
    """Write the sheets that a migration marked, or that shows loaded straight into the database lack.

    Gives whether there were any.
    """
    has_sheet = exists().where(Sheet.show_id == Show.id, Sheet.revision != STALE)
    behind = select(Show.id).where(Show.analysis_id.is_not(None), ~has_sheet)
    if not session.scalar(select(behind.exists())):
        return False
    lock_archive(session)
    rewrite(session, session.scalars(behind).all())
    return True
