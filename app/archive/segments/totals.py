"""Keeps the tallies of shows and the totals of voices in step with their segments."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, case, delete, func, insert, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.archive.events import SegmentsChanged
from app.archive.tables.segments import COUNTED, Segment, Tally
from app.archive.tables.shows import Show
from app.archive.tables.voices import Voice
from app.core.events import announce
from app.core.records import batches


def _sum_if(condition: ColumnElement[bool], value: ColumnElement[int] | int = 1) -> ColumnElement[int]:
    return func.sum(case((condition, value), else_=0))


def recount(
    session: Session,
    show_ids: Collection[int],
    speaker_ids: Iterable[int | None],
    voice_ids: Iterable[int | None] = (),
) -> None:
    """Follow a change to these shows' segments, which touched no other speakers or voices than these."""
    session.flush()
    speakers = sorted(set(filter(None, speaker_ids)))
    for some in batches(speakers):
        for shows in batches(show_ids):
            _tally(session, shows, some)
    for voices in batches(set(filter(None, voice_ids))):
        _total_voices(session, voices)
    announce(session, SegmentsChanged(show_ids, speakers))


def _tally(session: Session, show_ids: list[int], speaker_ids: list[int]) -> None:
    def among(column: InstrumentedAttribute[int] | InstrumentedAttribute[int | None]) -> ColumnElement[bool]:
        # Adding 0 makes the planner go by show: a busy speaker has far more rows than a show has.
        return (column + 0).in_(speaker_ids)

    session.execute(
        delete(Tally).where(Tally.show_id.in_(show_ids), among(Tally.speaker_id)),
        execution_options={"synchronize_session": False},
    )
    counted = Segment.status.in_(COUNTED)
    sums = (
        select(
            Segment.show_id,
            Segment.speaker_id,
            _sum_if(counted),
            _sum_if(counted, Segment.end_ms - Segment.start_ms),
            _sum_if(Segment.status == "suggested"),
            select(Show.recency).where(Show.id == Segment.show_id).scalar_subquery(),
        )
        .where(Segment.show_id.in_(show_ids), among(Segment.speaker_id))
        .group_by(Segment.show_id, Segment.speaker_id)
    )
    session.execute(insert(Tally).from_select(list(Tally.__table__.columns.keys()), sums))


def _total_voices(session: Session, voice_ids: list[int]) -> None:
    session.execute(delete(Voice).where(Voice.id.in_(voice_ids)))
    shows = func.count(Segment.show_id.distinct())
    sums = (
        select(Segment.voice_id, func.sum(Segment.duration_ms), func.count(), shows)
        .where(Segment.voice_id.in_(voice_ids), Segment.status == "unknown")
        .group_by(Segment.voice_id)
        .having(shows > 1)
    )
    session.execute(insert(Voice).from_select(["id", "speech_ms", "segment_count", "show_count"], sums))
