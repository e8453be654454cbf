"""How far each show's words are."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.tables.shows import Show
from app.archive.tables.words import Transcript, WordsStatus
from app.archive.words.choice import archive_choice, scope_of
from app.jobs import Job
from app.jobs.tables import ACTIVE
from app.pipeline.transcription import JOB
from celebvoices.base.messages import Message


class WordsState(NamedTuple):
    status: WordsStatus
    progress: float = 0
    error: Message | None = None
    limited: bool = False
    unclear: float = 0
    version: int = 0


def words_states(session: Session, shows: Sequence[Show]) -> dict[int, WordsState]:
    theirs = select(Transcript).where(Transcript.show_id.in_([show.id for show in shows]))
    transcripts = {each.show_id: each for each in session.scalars(theirs)}
    busy = [each.show_id for each in transcripts.values() if each.status in ("queued", "transcribing")]
    active = select(Job).where(Job.kind == JOB, Job.subject_id.in_(busy), Job.status.in_(ACTIVE))
    jobs = {job.subject_id: job for job in session.scalars(active.order_by(Job.id.desc()))} if busy else {}
    choice = archive_choice(session) if any(show.analysis_id is None for show in shows) else "off"

    def state(show: Show) -> WordsState:
        if own := transcripts.get(show.id):
            job = jobs.get(show.id)
            progress, error = (job.progress, job.cause) if job else (float(own.status == "ready"), own.error)
            return WordsState(own.status, progress, error, own.is_limited, own.unclear_ms / 1000, own.version)
        if show.analysis_id or scope_of(show, choice) == "off":
            return WordsState("off")
        return (
            WordsState("failed", 0, Message("words_after_analysis"))
            if show.status == "failed"
            else WordsState("queued")
        )

    return {show.id: state(show) for show in shows}
