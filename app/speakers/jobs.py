from sqlalchemy import update
from sqlalchemy.orm import Session

from app.accounts.audit import audit
from app.errors import Conflict
from app.jobs import Run, handler
from app.matching.outdated import keep_descriptions
from app.speakers.models import Sample
lazy from app.speakers.enrolment import describe_again, enrol_sample
lazy from app.speakers.erasure import erase_descriptions


def _mark_failed(session: Session, sample_id: int, cause: str) -> None:
    session.execute(
        update(Sample).filter_by(id=sample_id, status="queued").values(status="failed", error=cause)
    )


def _mark_queued(session: Session, sample_id: int) -> None:
    session.execute(
        update(Sample).filter_by(id=sample_id, status="failed").values(status="queued", error=None)
    )


@handler("enrol", queue="samples", title="Enrol a sample", on_failure=_mark_failed, on_requeue=_mark_queued)
def enrol(run: Run) -> None:
    enrol_sample(run, run.subject_id)


def _keep_descriptions(session: Session, speaker_id: int, cause: str) -> None:
    keep_descriptions(session, Sample.speaker_id == speaker_id, cause)


def _try_again(session: Session, speaker_id: int) -> None:
    session.execute(update(Sample).filter_by(speaker_id=speaker_id, status="ready").values(error=None))


# In the shows' queue, so that it goes before them and holds up no new sample.
@handler(
    "describe",
    queue="analysis",
    title="Describe samples again",
    link="/speakers/{id}/samples",
    on_failure=_keep_descriptions,
    on_requeue=_try_again,
)
def describe(run: Run) -> None:
    describe_again(run, run.subject_id)


@handler(
    "erase",
    queue="matching",
    title="Erase a deleted speaker's descriptions",
    retry_seconds=(5, 300),
    is_binding=True,
)
def erase(run: Run) -> None:
    """The payload gives, for each analysis, the positions of the speaker's segments."""
    obstacles = []
    for done, (analysis_id, positions) in enumerate(run.payload.items()):
        run.progress(done / len(run.payload))
        try:
            erase_descriptions(run, int(analysis_id), positions)
        except Conflict as error:  # one lost description must not shield the others
            obstacles.append(error)
    if obstacles:
        raise obstacles[0]
    with run.publish() as session:
        audit(session, "speaker.erase", run.subject_id, "The descriptions of their segments are erased.")
