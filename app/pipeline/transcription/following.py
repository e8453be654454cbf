"""Keeping words with their segments: at once after a review, and by a worker after a change to many shows."""

from collections.abc import Collection

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.archive.tables.shows import Show
from app.archive.tables.words import Transcript
from app.archive.words.writing import follow_segments
from app.core.records import batches
from app.jobs import Priority, enqueue
from app.pipeline.transcription import FOLLOWING_JOB
from app.pipeline.transcription.requests import request_rest

SHOWS_AT_ONCE = 4


def follow_now(session: Session, show_ids: Collection[int]) -> None:
    for transcript in session.scalars(select(Transcript).where(Transcript.show_id.in_(show_ids))).all():
        show = session.get_one(Show, transcript.show_id)
        if follow_segments(session, show, transcript):
            request_rest(session, show, transcript)


def follow(session: Session, show_ids: Collection[int]) -> None:
    if len(show_ids) <= SHOWS_AT_ONCE:
        return follow_now(session, show_ids)
    for ids in batches(show_ids):
        session.execute(update(Transcript).where(Transcript.show_id.in_(ids)).values(is_stale=True))
    return follow_later(session)


def stale_shows(session: Session, limit: int) -> list[int]:
    stale = select(Transcript.show_id).filter_by(is_stale=True)
    return list(session.scalars(stale.order_by(Transcript.show_id.desc()).limit(limit)))


def follow_later(session: Session) -> None:
    if stale_shows(session, 1):
        enqueue(session, FOLLOWING_JOB, priority=Priority.BACKLOG)
