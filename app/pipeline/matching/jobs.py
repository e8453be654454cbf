lazy from threadpoolctl import threadpool_limits

from app.archive.events import MatchingFinished
from app.core.database import transaction
from app.core.events import announce
from app.jobs import Run, handler, on_start
from app.pipeline.matching import JOB
from app.pipeline.queues import MATCHING
lazy from app.pipeline.engine.gallery import load_gallery
lazy from app.pipeline.matching.sweep import match_archive


@handler(JOB, queue=MATCHING, title="Match the archive", retry_seconds=(5, 60, 600))
def match(run: Run) -> None:
    match_archive(run)
    with transaction() as session:
        announce(session, MatchingFinished())


@on_start(MATCHING)
def warm_up() -> None:
    # Hours of rematching must leave the other cores to analysis and to the pages.
    threadpool_limits(1, "blas")
    load_gallery()
