lazy from threadpoolctl import threadpool_limits

from app.database import transaction
from app.jobs import Run, handler, on_start, periodic
from app.matching.upgrade import follow_release, notice_returned_media, queue_outdated
lazy from app.matching.gallery import load_roster
lazy from app.matching.sweep import match_archive


@handler("match", queue="matching", title="Match the archive", retry_seconds=(5, 60, 600))
def match(run: Run) -> None:
    match_archive(run)
    with transaction() as session:
        queue_outdated(session)


@on_start("analysis")
@on_start("matching")
@on_start("samples")
def upgrade_at_start() -> None:
    follow_release()


@periodic(60)
def keep_upgrading() -> None:
    notice_returned_media()
    follow_release()


@on_start("matching")
def warm_up() -> None:
    # Hours of rematching must leave the other cores to analysis and to the pages.
    threadpool_limits(1, "blas")
    load_roster()
