"""Bringing an archive up to date: to a new release's method by itself, and to another model when asked.

A new method first has everything matched again from what is stored. Then the samples are described again, and
then the shows. Each step can be repeated, so any number of workers may take it at once, or after a restart.
"""

from sqlalchemy import ColumnElement, Select, delete, exists, select, update
from sqlalchemy.orm import Session

from app.archive.descriptions.changes import note_change
from app.archive.descriptions.outdated import improvable_shows, waiting_samples, waiting_shows
from app.archive.shows.files import media_stamp
from app.archive.speakers.samples import enrol_again
from app.archive.tables.archive import Archive, GalleryChange, get_archive, lock_archive
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Sample, Speaker
from app.core.audit import audit
from app.core.database import now, transaction
from app.core.records import batches
from app.core.storage import discard
from app.jobs import Job, Priority
from app.jobs.retrying import retry_all
from app.jobs.service import enqueue_many, has_job
from app.jobs.tables import ACTIVE
from app.pipeline import analysis, enrolment, matching, playback
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineName
lazy from app.archive.descriptions.matrices import remove_earlier_evidence
lazy from celebvoices.voices.description import METHOD

SAMPLES_FIRST, SHOWS_NEXT = Priority.MAINTENANCE, Priority.MAINTENANCE + 10


def follow_release() -> None:
    """Begin the upgrade to this release's method, or go on with it."""
    with transaction() as session:
        _begin_method(session)
    with transaction() as session:
        # Matching comes first, and queues the rest when it ends.
        if not session.scalar(select(exists().where(Job.kind == matching.JOB, Job.status.in_(ACTIVE)))):
            queue_outdated(session)


def _begin_method(session: Session) -> None:
    if (get_archive(session).method or METHOD) < METHOD and (
        archive := lock_archive(session)
    ).method < METHOD:
        detail, archive.method = Message("method_raised", before=archive.method, after=METHOD), METHOD
        if archive.model:
            _start_anew(session, archive, detail)
            note_change(session)
    remove_earlier_evidence()


def _start_anew(session: Session, archive: Archive, detail: Message) -> None:
    """Confidences are about to mean something else."""
    audit(session, "archive.upgrade", detail=detail)
    archive.named_confidence, archive.upgraded_at = None, now()
    session.flush()


def queue_outdated(session: Session) -> None:
    """Queue the samples and shows that wait, and have no job yet."""
    speakers = select(Speaker.id, Speaker.name).where(
        Speaker.id.in_(select(Sample.speaker_id).where(waiting_samples())),
        ~has_job(enrolment.AGAIN_JOB, Speaker.id),
    )
    _queue(session, enrolment.AGAIN_JOB, speakers.order_by(Speaker.id), SAMPLES_FIRST)
    queue_shows(session)


def queue_shows(session: Session, *among: ColumnElement[bool]) -> None:
    shows = select(Show.id, Show.title).join(Show.analysis)
    shows = shows.where(*among, waiting_shows(), ~has_job(analysis.JOB, Show.id))
    _queue(session, analysis.JOB, shows.order_by(Show.recency, Show.id), SHOWS_NEXT)


def _queue(session: Session, kind: str, subjects: Select[int, str], priority: int) -> None:
    if session.scalar(select(subjects.exists())):
        lock_archive(session)
        enqueue_many(session, kind, [(n, label) for n, label in session.execute(subjects)], priority)


def notice_returned_media() -> None:
    """Take up the work on shows whose recording may be back. Only a file that has changed is read again."""
    refused = select(Show.id, Show.source, Show.unusable_media).filter_by(media_expired_at=None)
    with transaction() as session:
        shows = session.execute(refused.where(Show.unusable_media.is_not(None))).all()
        if back := [show_id for show_id, source, stamp in shows if media_stamp(source) not in ("", stamp)]:
            lock_archive(session)
            session.execute(update(Show), [{"id": show_id, "unusable_media": None} for show_id in back])
            failed = select(Job).where(Job.kind.in_((analysis.JOB, playback.JOB)), Job.status == "failed")
            for show_ids in batches(back):
                retry_all(session, failed.where(Job.subject_id.in_(show_ids)))


def upgrade_archive(session: Session, engine: EngineName, model: str) -> None:
    """Queue all that is out of date under this model, also what failed or was cancelled before."""
    _begin_method(session)
    archive = lock_archive(session)
    if (archive.engine, archive.model) != (engine, model):
        _start_anew(session, archive, Message("from_to", before=str(archive.model), after=model))
        archive.engine, archive.model, archive.version = engine, model, archive.version + 1
        _enrol_again(session)
    improvable = select(Show.id).join(Show.analysis).where(improvable_shows()).correlate(None)
    again = update(Show).where(Show.id.in_(improvable), Show.status == "ready")
    session.execute(again.values(error=None))
    session.execute(update(Sample).filter_by(status="ready").values(error=None))
    queue_outdated(session)
    failed = select(Show.id, Show.title).where(Show.id.in_(improvable), Show.status == "failed")
    failed = failed.where(~has_job(analysis.JOB, Show.id)).order_by(Show.recency)
    _queue(session, analysis.JOB, failed, SHOWS_NEXT)


def _enrol_again(session: Session) -> None:
    discard(session, *session.scalars(delete(GalleryChange).returning(GalleryChange.former_model_file)))
    for speaker in session.scalars(select(Speaker)):
        discard(session, speaker.model_file)
        speaker.model_file = None
    for sample in session.scalars(select(Sample).filter_by(status="ready")).all():
        enrol_again(session, sample)
