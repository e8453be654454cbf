"""Every write to the segments table. Callers hold `lock_archive`; each ends in `SegmentsChanged`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.archive.segments.decisions import UNKNOWN, Decided, Decision, once_each, with_reviews
from app.archive.segments.layout import Draft, lay_out, overlap_ms
from app.archive.segments.totals import recount
from app.archive.tables.reviews import Review
from app.archive.tables.segments import FormerSegment, Segment, Tally
from app.archive.tables.shows import Show
lazy from celebvoices.voices.description import Segment as AnalysedSegment


def segments_of(session: Session, show_id: int) -> list[Segment]:
    query = select(Segment).filter_by(show_id=show_id).execution_options(populate_existing=True)
    return sorted(session.scalars(query), key=lambda segment: (segment.start_ms, segment.id))


def reviews_of(session: Session, show_id: int) -> Sequence[Review]:
    query = select(Review).filter_by(show_id=show_id).order_by(Review.id)
    return session.scalars(query.execution_options(populate_existing=True)).all()


def drafts_of(session: Session, show_id: int, turns: Sequence[AnalysedSegment]) -> list[Draft]:
    return lay_out([(turn.start_ms, turn.end_ms) for turn in turns], reviews_of(session, show_id))


def on_air(show: Show, start_ms: int) -> datetime | None:
    return show.aired_at and show.aired_at + timedelta(milliseconds=start_ms)


def _pair(drafts: Sequence[Draft], old: Sequence[Segment], same_turns: bool) -> dict[int, Segment]:
    """The row that each draft continues, by the draft's index: so ids last as long as they can."""
    by_review = {segment.review_id: segment for segment in old if segment.review_id}
    by_times, by_position = defaultdict(list), defaultdict(list)
    for segment in old:
        if not segment.review_id:
            by_times[segment.start_ms, segment.end_ms].append(segment)
            by_position[segment.position].append(segment)
    paired = {}
    for n, draft in enumerate(drafts):
        if draft.review and draft.review.id in by_review:
            paired[n] = by_review[draft.review.id]
        elif twins := by_times[draft[:2]]:
            paired[n] = next((twin for twin in twins if twin.position == draft.position), twins[0])
            twins.remove(paired[n])
    used = {segment.id for segment in paired.values()}
    for n, draft in enumerate(drafts):
        if same_turns and n not in paired and not draft.review:
            free = (segment for segment in by_position[draft.position] if segment.id not in used)
            if kin := next((s for s in free if overlap_ms((s.start_ms, s.end_ms), draft[:2])), None):
                paired[n] = kin
                used.add(kin.id)
    return paired


def _decided(
    drafts: Sequence[Draft], old: Sequence[Segment], decisions: Sequence[Decision] | None
) -> list[Decided]:
    if decisions is None:
        paired = _pair(drafts, old, same_turns=True)
        kept = {segment.position: Decision.of(segment) for segment in old if not segment.review_id}
        decisions = [
            Decision.of(paired[n]) if n in paired else kept.get(draft.position, UNKNOWN)
            for n, draft in enumerate(drafts)
        ]
    return once_each(
        (draft, with_reviews(draft, each)) for draft, each in zip(drafts, decisions, strict=True)
    )


def write_show(
    session: Session,
    show: Show,
    turns: Sequence[AnalysedSegment],
    decisions: Sequence[Decision] | None = None,
    *,
    is_new: bool = False,
) -> None:
    """Make the show's rows those of its turns and reviews, with a decision for each of `drafts_of`.

    Without decisions the turns are the same as before, and each keeps what was decided about it.
    `is_new` says that the show itself has changed, even if none of its segments does.
    """
    assert show.analysis is not None
    old = segments_of(session, show.id)
    before, confidences = _standing(old), [segment.confidence for segment in old]
    decided = _decided(drafts_of(session, show.id, turns), old, decisions)
    paired = _pair([draft for draft, _ in decided], old, same_turns=decisions is None)
    first_row, voice_ids = show.analysis.first_row, {pair[0]: pair[1] for pair in show.analysis.voices}
    new = []
    for n, (draft, decision) in enumerate(decided):
        segment = paired.get(n) or Segment(show_id=show.id, channel_id=show.channel_id, recency=show.recency)
        segment.start_ms, segment.end_ms, segment.position = draft[:3]
        segment.duration_ms = draft.end_ms - draft.start_ms
        segment.aired_at = on_air(show, draft.start_ms)
        segment.review_id = draft.review.id if draft.review else None
        segment.rejected = list(draft.rejected)
        segment.gender = segment.voice = segment.voice_id = segment.evidence_row = None
        if draft.position is not None:
            turn = turns[draft.position]
            segment.gender, segment.voice = turn.gender, turn.voice
            segment.voice_id = None if turn.drowned else voice_ids.get(turn.voice) or None
            segment.evidence_row = None if first_row is None else first_row + draft.position
        decision.apply(segment)
        new.append(segment)
    for segment in set(old) - set(new):
        session.add(
            FormerSegment(id=segment.id, show_id=show.id, start_ms=segment.start_ms, end_ms=segment.end_ms)
        )
        session.delete(segment)
    session.add_all(new)
    session.flush()
    show.segment_count = len(new)
    if changed := before ^ _standing(new):
        _recount(session, changed)
    elif is_new or confidences != [segment.confidence for segment in old]:
        recount(session, [show.id], [])


class _Standing(NamedTuple):
    """What totals, reports and alerts make of a segment."""

    id: int
    show_id: int
    speaker_id: int | None
    voice_id: int | None
    status: str
    start_ms: int
    end_ms: int


def _standing(segments: Iterable[Any]) -> set[_Standing]:
    return {
        _Standing(
            s.id,
            s.show_id,
            s.speaker_id,
            None if s.speaker_id else s.voice_id,
            s.status,
            s.start_ms,
            s.end_ms,
        )
        for s in segments
    }


def _recount(session: Session, changed: set[_Standing]) -> None:
    shows, speakers = {row.show_id for row in changed}, {row.speaker_id for row in changed}
    recount(session, shows, speakers, {row.voice_id for row in changed})


def decide(session: Session, changes: Sequence[tuple[Any, Decision]]) -> None:
    """Give segments, of any shows, new decisions. Each comes as it stands: a `Segment`, or a row like one."""
    if not changes:
        return
    moved = [(row, new) for row, new in changes if (row.speaker_id, row.status) != new[:2]]
    shows = {row.show_id for row, new in changes if (row.speaker_id, row.status, row.confidence) != new[:3]}
    speakers = {speaker_id for row, new in moved for speaker_id in (row.speaker_id, new.speaker_id)}
    voices = {row.voice_id for row, new in moved if not (row.speaker_id and new.speaker_id)}
    session.execute(update(Segment), [{"id": row.id, **decision._asdict()} for row, decision in changes])
    recount(session, shows, speakers, voices)


def follow_show(session: Session, show: Show) -> None:
    """Copy a show's edited channel and air time to its segments."""
    session.flush()
    segments = segments_of(session, show.id)
    for segment in segments:
        segment.channel_id, segment.recency = show.channel_id, show.recency
        segment.aired_at = on_air(show, segment.start_ms)
    recount(session, [show.id], {segment.speaker_id for segment in segments})


def move_shows(session: Session, show_ids: Sequence[int], channel_id: int) -> None:
    session.execute(update(Show).where(Show.id.in_(show_ids)).values(channel_id=channel_id))
    session.execute(update(Segment).where(Segment.show_id.in_(show_ids)).values(channel_id=channel_id))
    recount(session, show_ids, [])


def remove_show(session: Session, show: Show) -> None:
    standing = _standing(segments_of(session, show.id))
    session.execute(delete(Segment).filter_by(show_id=show.id))
    session.delete(show)
    recount(session, [show.id], {row.speaker_id for row in standing}, {row.voice_id for row in standing})


def hand_over(session: Session, speaker_id: int, heir_id: int | None) -> None:
    """Give all of a speaker's segments to another, or leave them without a name."""
    theirs = select(Tally.show_id).filter_by(speaker_id=speaker_id)
    shows = session.scalars(theirs).all()
    voices = (
        [] if heir_id else session.scalars(select(Segment.voice_id).filter_by(speaker_id=speaker_id)).all()
    )
    values: Mapping[str, object] = {"speaker_id": heir_id} if heir_id else UNKNOWN._asdict()
    session.execute(update(Segment).filter_by(speaker_id=speaker_id).values(values))
    if heir_id:
        reviewed = select(Review.show_id).filter_by(rejected_speaker_id=speaker_id)
        doubters = select(Segment).where(Segment.show_id.in_(reviewed))
        for segment in session.scalars(doubters):
            if speaker_id in segment.rejected:
                segment.rejected = sorted({*segment.rejected, heir_id} - {speaker_id})
        # Where the two spoke at once, matching the show counts that time once.
        both = select(Tally.show_id).where(
            Tally.speaker_id == heir_id, Tally.show_id.in_(theirs.correlate(None))
        )
        session.execute(update(Show).where(Show.id.in_(both)).values(needs_matching=True))
    recount(session, shows, [speaker_id, heir_id], voices)


def forget_voices(session: Session, show_ids: Sequence[int], voices: Iterable[int]) -> None:
    """Take these voices, numbered as in the shows' one description, out of their groups."""
    theirs = (Segment.show_id.in_(show_ids), Segment.voice.in_(voices))
    voice_ids = session.scalars(select(Segment.voice_id).where(*theirs)).all()
    session.execute(update(Segment).where(*theirs).values(voice_id=None))
    recount(session, [], [], voice_ids)
