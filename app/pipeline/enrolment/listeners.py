from sqlalchemy.orm import Session

from app.archive.events import SampleDeleted, SampleQueued
from app.archive.tables.speakers import Sample
from app.jobs import cancel_jobs, enqueue
from app.pipeline.enrolment import JOB


def queue_enrolment(session: Session, event: SampleQueued) -> None:
    sample = session.get_one(Sample, event.sample_id)
    enqueue(session, JOB, sample.id, label=f"{sample.speaker.name}: {sample.filename}")


def cancel_enrolment(session: Session, event: SampleDeleted) -> None:
    cancel_jobs(session, JOB, event.sample_id)
