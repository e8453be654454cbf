"""Moving an archive to another engine or model. It happens only when somebody asks."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.accounts.audit import audit
from app.database import now
from app.jobs import Priority, enqueue
from app.matching.models import GalleryChange
from app.matching.state import get_archive, lock_archive
from app.shows.models import Analysis, Show
from app.speakers.models import Sample, Speaker
from app.storage import discard
from celebvoices.options import EngineName


def outdated_shows(session: Session) -> int:
    """How many shows have a description of another model, and so cannot be matched."""
    if (model := get_archive(session).model) is None:
        return 0
    # Unlike "not equal", this goes by the index.
    other = select(Analysis.id).where((Analysis.model < model) | (Analysis.model > model))
    return session.scalar(select(func.count()).where(Show.analysis_id.in_(other))) or 0


def upgrade_archive(session: Session, engine: EngineName, model: str) -> int:
    """Queue all that this model has not described, and count the shows. They keep their results meanwhile."""
    archive = lock_archive(session)
    if (archive.engine, archive.model) != (engine, model):
        audit(session, "archive.upgrade", detail=f"{archive.model} to {model}")
        archive.engine, archive.model, archive.named_confidence = engine, model, None
        archive.version, archive.upgraded_at = archive.version + 1, now()
        _enrol_again(session)
    behind = select(Show).join(Show.analysis).where(Analysis.model != model, Show.media_expired_at.is_(None))
    shows = session.scalars(behind.order_by(Show.recency)).all()
    for show in shows:
        enqueue(session, "analyse", show.id, priority=Priority.BACKLOG, label=show.title)
    return len(shows)


def _enrol_again(session: Session) -> None:
    discard(session, *session.scalars(delete(GalleryChange).returning(GalleryChange.former_model_file)))
    for speaker in session.scalars(select(Speaker)):
        discard(session, speaker.model_file)
        speaker.model_file = None
    for sample in session.scalars(select(Sample).filter_by(status="ready")).all():
        discard(session, sample.description_file)
        sample.status, sample.description_file = "queued", None
        enqueue(session, "enrol", sample.id, label=f"{sample.speaker.name}: {sample.filename}")
