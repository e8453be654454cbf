from contextlib import suppress

from sqlalchemy.orm import Session

from app.database import transaction
from app.jobs import Run, handler, on_start, periodic
from app.settings import get_settings
from app.shows.files import expire_media, may_have_changed, media_stamp
from app.shows.models import Show
from app.storage import stored
from celebvoices.base.errors import CelebvoicesError
lazy from app.matching.gallery import load_engine, load_roster
lazy from app.shows.analysis import analyse_show


def _mark_failed(session: Session, show_id: int, cause: str) -> None:
    if show := session.get(Show, show_id):
        # Only an upgrade works on a ready show, and the earlier results still hold.
        if show.status == "ready":
            show.error = f"An upgrade did not analyse it again, and it keeps its earlier results. {cause}"
        else:
            show.status, show.error = "failed", cause
        if may_have_changed(show) or not stored(show.source).is_file():
            show.unusable_media = media_stamp(show.source)


def _keep_results(session: Session, show_id: int) -> bool:
    """Call off a second analysis, as if nobody had asked for it."""
    show = session.get(Show, show_id)
    if not (show and show.status != "ready" and show.analysis and stored(show.analysis.file).is_file()):
        return False
    show.status, show.error, show.wants_fresh_analysis = "ready", None, False
    show.track = show.track and show.analysis.track
    return True


def _mark_queued(session: Session, show_id: int) -> None:
    if show := session.get(Show, show_id):
        show.status, show.error = "ready" if show.status == "ready" else "queued", None


@handler(
    "analyse",
    queue="analysis",
    title="Analyse",
    link="/shows/{id}",
    on_failure=_mark_failed,
    on_requeue=_mark_queued,
    on_cancel=_keep_results,
)
def analyse(run: Run) -> None:
    analyse_show(run, run.subject_id)


@on_start("analysis")
def warm_up() -> None:
    with suppress(CelebvoicesError):  # the first job reports it
        load_engine()
        load_roster()


@periodic(60)
def apply_retention() -> None:
    while days := get_settings().retention_days:
        with transaction() as session:
            if not expire_media(session, days):
                return
