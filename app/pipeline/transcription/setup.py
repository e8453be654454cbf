"""The archive's choice about words, and where the network and the old shows stand."""

from pydantic import Field
from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from app.archive.tables.archive import WordsChoice, lock_archive
from app.archive.tables.shows import Show
from app.archive.tables.words import Transcript
from app.archive.words.choice import archive_choice
from app.core.audit import audit
from app.core.errors import Conflict
from app.core.schemas import Schema, Worded
from app.core.settings import get_settings
from app.jobs import Job, Priority, cancel_jobs, enqueue
from app.jobs.tables import ACTIVE
from app.pipeline.transcription import JOB, PREPARING_JOB
from app.pipeline.transcription.requests import could_get_words
from celebvoices.base.messages import Message
from celebvoices.words import COMPILED_BYTES, DOWNLOAD_BYTES, MEMORY_BYTES

CORE_SECONDS_AN_HOUR = 400
"""Measured with AVX2 alone, so newer processors beat the estimate."""
BYTES_AN_HOUR = 350_000


class WordsSetup(Schema):
    choice: WordsChoice = Field(description="`ask` is off, until an administrator has chosen.")
    is_overridden: bool = Field(description="CELEBVOICES_WORDS decides.")
    download_bytes: int = DOWNLOAD_BYTES
    compiled_bytes: int = COMPILED_BYTES
    memory_bytes: int = MEMORY_BYTES
    network_progress: float | None = Field(description="From 0 to 1, while the network is being prepared.")
    network_problem: Worded | None
    shows: dict[str, int] = Field(description="How many have each `words_status`, of those that were begun.")
    old_shows: int = Field(description="They could get words, and are not queued.")
    old_seconds: float
    estimated_seconds: float = Field(description="For the old shows, on this machine's cores.")
    estimated_bytes: int


def preparing_job(session: Session) -> Job | None:
    """The latest, unless it is done with."""
    job = session.scalar(
        select(Job).filter_by(kind=PREPARING_JOB, subject_id=0).order_by(Job.id.desc()).limit(1)
    )
    return job if job and (job.status in ACTIVE or job.is_unfinished) else None


def words_setup(session: Session) -> WordsSetup:
    old = select(func.count(), func.coalesce(func.sum(Show.duration_ms), 0)).where(could_get_words())
    count, old_ms = session.execute(old).one()
    hours, job = (old_ms or 0) / 3_600_000, preparing_job(session)
    return WordsSetup(
        choice=archive_choice(session),
        is_overridden=get_settings().words is not None,
        network_progress=job.progress if job and job.status in ACTIVE else None,
        network_problem=str(job.cause) if job and job.cause else None,
        shows=dict(
            session.execute(select(Transcript.status, func.count()).group_by(Transcript.status)).all()
        ),
        old_shows=count,
        old_seconds=hours * 3600,
        estimated_seconds=hours * CORE_SECONDS_AN_HOUR / get_settings().engine_options.cores,
        estimated_bytes=round(hours * BYTES_AN_HOUR),
    )


def choose(session: Session, is_on: bool) -> None:
    """Switching off stops what is under way, and keeps the words that there are."""
    if override := get_settings().words:
        raise Conflict(f"CELEBVOICES_WORDS={override} decides this. Unset it to choose here.")
    archive = lock_archive(session)
    archive.words = "on" if is_on else "off"
    audit(session, "words.choose", detail=Message("words_choice", choice=archive.words))
    if is_on:
        if not ((job := preparing_job(session)) and job.status == "running"):
            enqueue(session, PREPARING_JOB, priority=Priority.URGENT)
        return
    cancel_jobs(session, PREPARING_JOB, 0)
    cancel_jobs(session, JOB)
    session.execute(
        update(Transcript).where(Transcript.status.in_(["queued", "transcribing"])).values(status="off")
    )
