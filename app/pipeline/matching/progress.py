"""Whether matching has caught up."""

from dataclasses import dataclass

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from app.archive.tables.archive import GalleryChange
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Sample
from app.jobs import Job
from app.jobs.tables import ACTIVE
from app.pipeline.matching import JOB


@dataclass(frozen=True)
class MatchingState:
    pending: bool
    """Earlier shows may yet gain or lose names."""
    progress: float
    error: str | None


ENROLLING = exists().where(Sample.status == "queued")
_MATCHING = (Job.kind == JOB) & (Job.subject_id == 0)
_WORK_LEFT = select(
    select(func.max(Job.progress)).where(_MATCHING, Job.status.in_(ACTIVE)).scalar_subquery(),
    ENROLLING,
    exists().select_from(GalleryChange) | exists().where(Show.needs_matching),
)


def matching_state(session: Session) -> MatchingState:
    progress, is_enrolling, is_behind = session.execute(_WORK_LEFT).one()
    if progress is not None or is_enrolling:
        return MatchingState(True, progress or 0.0, None)
    if not is_behind:
        return MatchingState(False, 1.0, None)
    job = session.scalar(select(Job).where(_MATCHING).order_by(Job.id.desc()).limit(1))
    cause = (job and job.cause) or "Start it again."
    return MatchingState(True, 0.0, f"Matching stopped before it was done. {cause}")
