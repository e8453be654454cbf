from typing import Annotated

from fastapi import Depends
from sqlalchemy.orm import Session

from app.dependencies import SessionDep
from app.jobs.presence import abandoned_queues, with_work
from app.paging import Paging
from app.reports.coverage import archive_coverage
from app.reports.schemas import Coverage
from app.segments.models import Segment
from app.segments.schemas import SegmentFilter
from app.segments.service import list_segments


def measure_coverage(session: SessionDep) -> Coverage:
    halted = with_work(session, abandoned_queues(session))
    return archive_coverage(session, has_worker={"analysis", "samples", "matching"}.isdisjoint(halted))


# Measured before the route reads any result: the other way round, a job that ended in between would leave
# a page that lacks its results and yet calls itself complete.
CoverageDep = Annotated[Coverage, Depends(measure_coverage)]


def latest_appearances(session: Session, count: int = 8) -> list[Segment]:
    """Each speaker's first segment in each of the newest shows."""
    firsts: dict[tuple[int, int | None], Segment] = {}
    for segment in list_segments(session, SegmentFilter(), Paging()).items:
        firsts.setdefault((segment.show_id, segment.speaker_id), segment)
    return list(firsts.values())[:count]
