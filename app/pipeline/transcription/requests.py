"""Deciding what is still to be transcribed, and queueing it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, exists, insert, literal, select, update
from sqlalchemy.orm import Session

from app.archive.segments.layout import Span, without
from app.archive.tables.archive import lock_archive
from app.archive.tables.channels import Channel, ChannelWords
from app.archive.tables.segments import COUNTED, Segment
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.words import Transcript
from app.archive.words.choice import archive_choice, lacks_words, scope_of
from app.core.audit import audit
from app.core.errors import Conflict, Gone
from app.core.records import fetch
from app.jobs import Priority, cancel_jobs, enqueue
from app.jobs.service import enqueue_many, has_job
from app.pipeline.transcription import JOB
from celebvoices.base.messages import Message

SHORTEST_MS = 1000
"""A new analysis moves every edge a little, and what sticks out is not worth hearing."""


class Turn(NamedTuple):
    start_ms: int
    end_ms: int
    voice: int
    is_named: bool


def turns_of(session: Session, show_id: int) -> list[Turn]:
    query = select(Segment.start_ms, Segment.end_ms, Segment.voice, Segment.status).filter_by(show_id=show_id)
    return sorted(Turn(a, b, voice or 0, status in COUNTED) for a, b, voice, status in session.execute(query))


def unheard(span: Span, heard: Iterable[Sequence[int]]) -> list[Span]:
    return without(span, [(start, end) for start, end in heard if start < span[1] and end > span[0]])


def pending(turns: Iterable[Turn], heard: list[list[int]], scope: ChannelWords) -> list[Turn]:
    wanted = (turn for turn in turns if scope == "all" or (scope == "enrolled" and turn.is_named))
    return [
        turn
        for turn in wanted
        if any(left == turn[:2] or left[1] - left[0] >= SHORTEST_MS for left in unheard(turn[:2], heard))
    ]


def request_words(
    session: Session, show: Show, priority: Priority | None = None, afresh: bool = False
) -> None:
    """The archive must be locked, and the show analysed."""
    assert show.analysis
    transcript = session.get(Transcript, show.id) or Transcript(show_id=show.id, track=show.analysis.track)
    session.add(transcript)
    transcript.status, transcript.error = "queued", None
    if afresh:
        cancel_jobs(session, JOB, show.id)
        transcript.heard = []
    priority = priority or (Priority.BACKLOG if show.backlog else Priority.NORMAL)
    enqueue(session, JOB, show.id, priority=priority, label=show.title)


def request_rest(session: Session, show: Show, transcript: Transcript) -> None:
    """After a change to the segments: a newly named speaker, or speech that was missed before."""
    if transcript.status == "ready" and not show.media_expired_at:
        scope = scope_of(show, archive_choice(session))
        if pending(turns_of(session, show.id), transcript.heard, scope):
            request_words(session, show)


def transcribe_on_request(session: Session, show_id: int) -> Show:
    """Carries on if the words are unfinished, and otherwise starts again. Corrections stay."""
    lock_archive(session)
    show, choice = fetch(session, Show, show_id), archive_choice(session)
    if scope_of(show, choice) == "off":
        raise Conflict(
            Message("words_off_on_channel", channel=show.channel_name)
            if choice == "on"
            else Message("words_off_here")
        )
    if show.analysis is None:
        raise Conflict(Message("words_after_analysis"))
    if show.media_expired_at:
        raise Gone(Message("media_expired", show_id=show.id))
    transcript = session.get(Transcript, show.id)
    if (
        transcript
        and transcript.status == "ready"
        and transcript.is_limited
        and scope_of(show, choice) != "all"
    ):
        raise Conflict(Message("words_limited_on_channel", channel=show.channel_name))
    if not transcript or transcript.status != "transcribing":
        is_whole = bool(transcript and transcript.status == "ready" and not transcript.is_limited)
        request_words(session, show, Priority.URGENT, afresh=is_whole)
        audit(session, "words.transcribe", show.id, show.title)
    return show


def could_get_words() -> ColumnElement[bool]:
    """Of a show: it lacks words that its channel allows, has its media, and is not queued."""
    scope = select(Channel.words).where(Channel.id == Show.channel_id).scalar_subquery()
    is_ready = exists().where(Transcript.show_id == Show.id, Transcript.status == "ready")
    allowed = Show.channel_id.is_(None) | (scope == "all") | ((scope == "enrolled") & ~is_ready)
    playable = and_(Show.analysis_id.is_not(None), Show.media_expired_at.is_(None))
    return and_(playable, lacks_words(), allowed, ~has_job(JOB, Show.id))


def request_backlog(session: Session) -> int:
    """Work back through the old shows, the newest first, behind today's. Gives their number."""
    lock_archive(session)
    if archive_choice(session) != "on":
        raise Conflict(Message("words_off_here"))
    shows = session.execute(select(Show.id, Show.title).where(could_get_words()).order_by(Show.recency)).all()
    begun = update(Transcript).where(Transcript.show_id.in_(select(Show.id).where(could_get_words())))
    session.execute(
        begun.values(status="queued", error=None), execution_options={"synchronize_session": False}
    )
    new = select(Show.id, Analysis.track, literal("queued")).join(Show.analysis)
    new = new.where(could_get_words(), ~exists().where(Transcript.show_id == Show.id))
    session.execute(insert(Transcript).from_select(["show_id", "track", "status"], new))
    enqueue_many(session, JOB, [(show_id, title) for show_id, title in shows], Priority.MAINTENANCE)
    audit(session, "words.backlog", detail=Message("words_for_old_shows", count=len(shows)))
    return len(shows)
