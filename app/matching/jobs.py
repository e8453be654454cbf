lazy from threadpoolctl import threadpool_limits

from app.jobs import Run, handler, on_start
lazy from app.matching.gallery import load_roster
lazy from app.matching.sweep import match_archive


@handler("match", queue="matching", title="Match the archive", retry_seconds=(5, 60, 600))
def match(run: Run) -> None:
    match_archive(run)


@on_start("matching")
def warm_up() -> None:
    # Hours of rematching must leave the other cores to analysis and to the pages.
    threadpool_limits(1, "blas")
    load_roster()
