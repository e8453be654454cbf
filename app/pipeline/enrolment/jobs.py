from sqlalchemy import update
from sqlalchemy.orm import Session

from app.archive.descriptions.outdated import keep_descriptions
from app.archive.tables.speakers import Sample, Speaker
from app.jobs import Run, handler
from app.pipeline.enrolment import AGAIN_JOB, JOB
from app.pipeline.queues import ANALYSIS, SAMPLES
from celebvoices.base.messages import Message
lazy from app.pipeline.enrolment.service import describe_again, enrol_sample


def _mark_failed(session: Session, sample_id: int, cause: Message) -> None:
    session.execute(
        update(Sample).filter_by(id=sample_id, status="queued").values(status="failed", error=cause)
    )


def _mark_queued(session: Session, sample_id: int) -> None:
    session.execute(
        update(Sample).filter_by(id=sample_id, status="failed").values(status="queued", error=None)
    )


@handler(JOB, queue=SAMPLES, title="Enrol a sample", on_failure=_mark_failed, on_requeue=_mark_queued)
def enrol(run: Run) -> None:
    enrol_sample(run, run.subject_id)


def _keep_descriptions(session: Session, speaker_id: int, cause: Message) -> None:
    keep_descriptions(session, Sample.speaker_id == speaker_id, cause)


def _try_again(session: Session, speaker_id: int) -> None:
    session.execute(update(Sample).filter_by(speaker_id=speaker_id, status="ready").values(error=None))


# In the shows' queue, so that it goes before them and holds up no new sample.
@handler(
    AGAIN_JOB,
    queue=ANALYSIS,
    title="Describe samples again",
    link="/speakers/{id}/samples",
    subject=Speaker,
    on_failure=_keep_descriptions,
    on_requeue=_try_again,
)
def describe(run: Run) -> None:
    describe_again(run, run.subject_id)
