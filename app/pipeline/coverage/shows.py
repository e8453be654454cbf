"""Shows as the API gives them, with their analysis's progress."""

from collections.abc import Sequence
from datetime import date, datetime

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.descriptions.outdated import waiting_among
from app.archive.tables.shows import Show, ShowStatus
from app.archive.tables.words import WordsStatus
from app.core.records import View
from app.core.schemas import Schema, Worded
from app.jobs import Job
from app.jobs.tables import ACTIVE
from app.pipeline.analysis import JOB
from app.pipeline.coverage.words import WordsState, words_states
from celebvoices.base.messages import Message


def with_progress(session: Session, shows: Sequence[Show]) -> list[ShowOut]:
    """The shows as the API gives them, with how far their analysis is."""
    pending = [show.id for show in shows if show.status in ("queued", "analysing")]
    active = select(Job).where(Job.kind == JOB, Job.subject_id.in_(pending), Job.status.in_(ACTIVE))
    jobs = {job.subject_id: job for job in session.scalars(active)} if pending else {}
    waiting, words = waiting_among(session, shows), words_states(session, shows)
    return [
        ShowOut.of(show, job.progress, job.cause, False, words[show.id])
        if (job := jobs.get(show.id))
        else ShowOut.of(show, float(show.status == "ready"), None, show.id in waiting, words[show.id])
        for show in shows
    ]


class TrackOut(Schema):
    number: int
    label: str


class ShowOut(View):
    id: int
    title: str
    channel: Worded | None
    aired_at: datetime | None
    date_only: bool = Field(description="Only the day of `aired_at` is known.")
    aired_on: date | None = Field(description="That day, if `date_only`. It is the same in every zone.")
    zone: str | None
    filename: str
    size_bytes: int
    created_at: datetime
    status: ShowStatus
    progress: float = Field(description="From 0 to 1.")
    error: Worded | None
    waiting_for: Worded | None = Field(description="Why a queued show cannot start yet.")
    awaits_upgrade: bool = Field(description="It will be analysed again, and keeps its results until then.")
    notes: list[Worded] = Field(description="Such as that it has no speech, or is truncated.")
    duration: float | None = Field(description="Seconds.")
    segment_count: int
    has_video: bool | None
    engine: str | None
    track: int | None = Field(description="The audio track that was analysed.")
    live_tracks: list[TrackOut]
    media_url: str | None
    words_status: WordsStatus = Field(description="Words follow the names, and never hold them up.")
    words_progress: float = Field(description="From 0 to 1.")
    words_error: Worded | None = Field(description="Why they failed, or what they are waiting for.")
    words_limited: bool = Field(description="Only enrolled speakers were transcribed.")
    words_unclear: float = Field(description="Seconds of speech in another language, or not made out.")
    words_version: int = Field(description="Changes whenever the transcript does.")

    @classmethod
    def of(
        cls, show: Show, progress: float, waiting_for: Message | None, awaits_upgrade: bool, words: WordsState
    ) -> ShowOut:
        analysis = show.analysis
        return cls.reading(
            show,
            **{f"words_{name}": value for name, value in words._asdict().items()},
            progress=progress,
            waiting_for=waiting_for,
            awaits_upgrade=awaits_upgrade,
            duration=None if show.duration_ms is None else show.duration_ms / 1000,
            engine=analysis and analysis.engine,
            track=analysis and analysis.track,
            live_tracks=analysis.live_tracks if analysis else [],
            media_url=None if show.media_expired_at else f"/media/shows/{show.id}",
        )
