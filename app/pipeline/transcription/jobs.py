from sqlalchemy import update
from sqlalchemy.orm import Session

from app.archive.tables.shows import Show
from app.archive.tables.words import Transcript
from app.archive.words.choice import archive_choice
from app.core.database import transaction
from app.core.settings import get_settings
from app.jobs import Priority, Run, Wait, enqueue, handler, on_start
from app.pipeline.queues import MATCHING, WORDS
from app.pipeline.transcription import FOLLOWING_JOB, JOB, PREPARING_JOB
from app.pipeline.transcription.following import SHOWS_AT_ONCE, follow_now, stale_shows
from app.pipeline.writing import locked_archive
from celebvoices.base.messages import Message
lazy from app.pipeline.transcription.service import transcribe_show
lazy from celebvoices.words.preparing import is_prepared, prepare


def _mark_failed(session: Session, show_id: int, cause: Message) -> None:
    session.execute(update(Transcript).filter_by(show_id=show_id).values(status="failed", error=cause))


def _mark_queued(session: Session, show_id: int) -> None:
    session.execute(update(Transcript).filter_by(show_id=show_id).values(status="queued", error=None))


@handler(
    JOB,
    queue=WORDS,
    title="Transcribe",
    link="/shows/{id}",
    subject=Show,
    on_failure=_mark_failed,
    on_requeue=_mark_queued,
)
def transcribe(run: Run) -> None:
    transcribe_show(run)


def _wants_network(session: Session) -> bool:
    return archive_choice(session) == "on" and not is_prepared(get_settings().engine_options)


@handler(PREPARING_JOB, queue=WORDS, title="Prepare the word network")
def prepare_network(run: Run) -> None:
    with transaction() as session:
        if not _wants_network(session):
            return
    prepare(get_settings().engine_options, run.progress)


@on_start(WORDS)
def request_network() -> None:
    with transaction() as session:
        if _wants_network(session):
            enqueue(session, PREPARING_JOB, priority=Priority.URGENT)


@handler(
    FOLLOWING_JOB,
    queue=MATCHING,
    title="Give words to their speakers",
    retry_seconds=(5, 300),
    is_binding=True,
)
def follow_stale(run: Run) -> None:
    """A little at a time, so that no matching waits for it."""
    for _ in range(10):
        with locked_archive(run) as (session, _archive):
            if not (show_ids := stale_shows(session, SHOWS_AT_ONCE)):
                return
            follow_now(session, show_ids)
    raise Wait(Message("after_more_urgent"), 0)
