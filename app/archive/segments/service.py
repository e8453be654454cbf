"""Reading segments."""

from collections.abc import Iterable, Iterator, Sequence
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, func, select, tuple_
from sqlalchemy.orm import Session, selectinload

from app.archive.channels.names import is_on_channel
from app.archive.segments.layout import likeness, overlap_ms
from app.archive.segments.schemas import SegmentFilter
from app.archive.tables.segments import COUNTED, FormerSegment, Segment, SegmentStatus
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.speakers import Speaker
from app.archive.tables.words import Quote
from app.core.errors import Gone
from app.core.paging import Page, Paging
from app.core.records import batches, fetch
from app.core.settings import get_settings
from celebvoices.media.limits import MAX_SECONDS

ALL_STATUSES: tuple[SegmentStatus, ...] = (*COUNTED, "suggested", "unknown")
_ZONES_APART_SECONDS = 26 * 3600
_ORDER = (Segment.recency, Segment.show_id, Segment.start_ms, Segment.id)
_RELATED = (
    selectinload(Segment.show).joinedload(Show.analysis).load_only(Analysis.has_video),
    selectinload(Segment.speaker),
    selectinload(Segment.review),
    selectinload(Segment.quotes).load_only(Quote.text, Quote.is_checked),
)


def get_segment(session: Session, segment_id: int) -> Segment:
    """The segment with this id; for a retired id, the one that now overlaps its time most."""
    former = session.get(FormerSegment, segment_id)
    if former is None:
        return fetch(session, Segment, segment_id)
    then = (former.start_ms, former.end_ms)
    heirs = session.scalars(
        select(Segment).where(
            Segment.show_id == former.show_id, Segment.start_ms < then[1], Segment.end_ms > then[0]
        )
    ).all()
    if not heirs:
        raise Gone(f"Segment {segment_id} is gone: show {former.show_id} no longer has speech at that time.")
    return max(heirs, key=lambda s: [f(then, (s.start_ms, s.end_ms)) for f in (overlap_ms, likeness)])


def load_segments(session: Session, segment_ids: Iterable[int]) -> list[Segment]:
    """Those that exist, in the order given, with their shows, speakers and reviews."""
    segments = []
    for ids in batches(segment_ids):
        found = {
            s.id: s for s in session.scalars(select(Segment).where(Segment.id.in_(ids)).options(*_RELATED))
        }
        segments += [found[segment_id] for segment_id in ids if segment_id in found]
    return segments


def suggested_count(session: Session) -> int:
    return session.scalar(select(func.sum(Speaker.suggested_count))) or 0


def _in_period(wanted: SegmentFilter, zone: ZoneInfo) -> Iterator[ColumnElement[bool]]:
    """A show of which only the day is known goes by that day, in every zone."""
    day = select(Show.aired_on).where(Show.id == Segment.show_id).scalar_subquery()
    since, until = wanted.period(zone)
    # The bounds on `recency` add nothing to the meaning; they let the index skip to the period.
    if since:
        yield func.coalesce(day >= wanted.first_day, Segment.aired_at >= since)
        yield Segment.recency <= int(max(MAX_SECONDS, _ZONES_APART_SECONDS) + 1 - since.timestamp())
    if until:
        yield func.coalesce(day <= wanted.last_day, Segment.aired_at < until)
        yield Segment.recency >= -int(until.timestamp() + _ZONES_APART_SECONDS)


def _conditions(session: Session, wanted: SegmentFilter, zone: ZoneInfo) -> list[ColumnElement[bool]]:
    conditions = []
    if wanted.show_id:
        show = fetch(session, Show, wanted.show_id)
        conditions += [Segment.recency == show.recency, Segment.show_id == show.id]
    if wanted.channel:
        conditions.append(is_on_channel(session, Segment.channel_id, wanted.channel))
    conditions += _in_period(wanted, zone)
    if wanted.min_confidence is not None:
        conditions.append(Segment.confidence >= wanted.min_confidence)
    if wanted.max_confidence is not None:
        conditions.append(Segment.confidence <= wanted.max_confidence)
    if wanted.min_duration is not None:
        conditions.append(Segment.duration_ms >= round(wanted.min_duration * 1000))
    if wanted.max_duration is not None:
        conditions.append(Segment.duration_ms <= round(wanted.max_duration * 1000))
    return conditions


def list_segments(
    session: Session,
    wanted: SegmentFilter,
    paging: Paging,
    *,
    speaker_id: int | None = None,
    zone: ZoneInfo | None = None,
    default: Sequence[SegmentStatus] = COUNTED,
) -> Page[Segment]:
    """The newest show first, and each show's segments in order of time."""
    query = select(*_ORDER).where(*_conditions(session, wanted, zone or get_settings().time_zone))
    if speaker_id:
        query = query.filter_by(speaker_id=speaker_id)
    if position := paging.position(int, int, int, int):
        query = query.where(tuple_(*_ORDER) > tuple_(*position))
    query = query.order_by(*_ORDER).limit(paging.limit + 1)
    # An index holds each status in order, but not several together.
    statuses = set(wanted.status or default) - ({"unknown"} if wanted.min_confidence else set())
    keys = sorted(
        tuple(row) for status in statuses for row in session.execute(query.filter_by(status=status))
    )
    return Page(
        items=load_segments(session, [key[-1] for key in keys[: paging.limit]]),
        next=paging.link(*keys[paging.limit - 1]) if len(keys) > paging.limit else None,
    )


def voice_name(voice: int | None) -> str:
    return "Unnamed voice" if voice is None else f"Voice {voice + 1}"
