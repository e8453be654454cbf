from sqlalchemy.orm import Session

from app.core.database import transaction
from app.core.storage import discard
from app.features.voices.service import forget_old_searches
from app.features.voices.tables import VoiceSearch
from app.jobs import Run, handler, periodic
from app.pipeline.queues import SAMPLES
from celebvoices.base.messages import Message
lazy from app.pipeline.search.service import search_by_voice


def _mark_failed(session: Session, search_id: int, cause: Message) -> None:
    if search := session.get(VoiceSearch, search_id):
        search.status, search.error = "failed", cause
        discard(session, search.file)


@handler("search", queue=SAMPLES, title="Search by voice", on_failure=_mark_failed)
def search(run: Run) -> None:
    with transaction() as session:
        asked = session.get(VoiceSearch, run.subject_id)
    if asked is None or asked.status != "queued":
        return
    found = search_by_voice(run, asked.file, asked.filename)
    with run.publish() as session:
        asked = session.get_one(VoiceSearch, asked.id)
        asked.status, asked.hits = "ready", found.hits
        asked.speakers = [list(decision[:3]) for decision in found.speakers]
        discard(session, asked.file)


@periodic(3600)
def forget_searches() -> None:
    with transaction() as session:
        forget_old_searches(session)
