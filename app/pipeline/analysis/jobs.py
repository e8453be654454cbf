from contextlib import suppress

from sqlalchemy.orm import Session

from app.archive.shows.files import may_have_changed, media_stamp
from app.archive.tables.shows import Show
from app.core.storage import stored
from app.jobs import Run, handler, on_start
from app.pipeline.analysis import JOB
from app.pipeline.queues import ANALYSIS
from celebvoices.base.errors import CelebvoicesError
from celebvoices.base.messages import Message
lazy from app.pipeline.analysis.service import analyse_show
lazy from app.pipeline.engine.gallery import load_gallery
lazy from app.pipeline.engine.loading import load_engine


def _mark_failed(session: Session, show_id: int, cause: Message) -> None:
    if show := session.get(Show, show_id):
        # Only an upgrade works on a ready show, and the earlier results still hold.
        if show.status == "ready":
            show.error = Message("show_not_upgraded", cause=cause)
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
    JOB,
    queue=ANALYSIS,
    title="Analyse",
    link="/shows/{id}",
    subject=Show,
    on_failure=_mark_failed,
    on_requeue=_mark_queued,
    on_cancel=_keep_results,
)
def analyse(run: Run) -> None:
    analyse_show(run, run.subject_id)


@on_start(ANALYSIS)
def warm_up() -> None:
    with suppress(CelebvoicesError):  # the first job reports it
        load_engine()
        load_gallery()
