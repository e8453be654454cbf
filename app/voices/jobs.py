from sqlalchemy.orm import Session

from app.database import transaction
from app.jobs import Run, handler, periodic
from app.storage import discard
from app.voices.models import VoiceSearch
from app.voices.service import forget_old_searches
lazy from app.voices.search import search_by_voice


def _mark_failed(session: Session, search_id: int, cause: str) -> None:
    if search := session.get(VoiceSearch, search_id):
        search.status, search.error = "failed", cause
        discard(session, search.file)


@handler("search", queue="samples", title="Search by voice", on_failure=_mark_failed)
def search(run: Run) -> None:
    search_by_voice(run, run.subject_id)


@periodic(3600)
def forget_searches() -> None:
    with transaction() as session:
        forget_old_searches(session)
