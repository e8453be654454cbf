from dataclasses import dataclass
from time import monotonic
from typing import Annotated

from fastapi import Depends
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.dependencies import SessionDep
from app.jobs.sweeper import live_workers
from app.matching.state import ENROLLING, MatchingState, matching_state
from app.matching.upgrade import outdated_shows
from app.paging import Paging
from app.segments.models import Segment
from app.segments.schemas import SegmentFilter
from app.segments.service import list_segments
from app.shows.models import Show

# The worker that starts with the service takes a moment to report, and is not missing until then.
_WORKER_EXPECTED_AT = monotonic() + 30
_SHOWS = select(func.count()).select_from(Show)
_WORK = select(
    ENROLLING,
    _SHOWS.scalar_subquery(),
    _SHOWS.where(Show.status == "failed").scalar_subquery(),
    _SHOWS.where(Show.status.in_(["queued", "analysing"])).scalar_subquery(),
)


@dataclass(frozen=True)
class Coverage:
    """How much of the archive the results stand for."""

    ready: int
    failed: int
    pending: int
    outdated: int
    matching: MatchingState
    is_enrolling: bool
    has_worker: bool

    @property
    def shows(self) -> int:
        return self.ready + self.failed + self.pending

    @property
    def is_working(self) -> bool:
        return bool(self.pending or self.is_enrolling or self.matching.pending)

    @property
    def is_complete(self) -> bool:
        return not (self.is_working or self.failed or self.outdated)


def measure_coverage(session: SessionDep) -> Coverage:
    # In the order in which work is handed on, so that none slips between two of these reads.
    is_enrolling, shows, failed, pending = session.execute(_WORK).one()
    return Coverage(
        ready=shows - failed - pending,
        failed=failed,
        pending=pending,
        outdated=outdated_shows(session),
        matching=matching_state(session),
        is_enrolling=is_enrolling,
        has_worker=monotonic() < _WORKER_EXPECTED_AT or bool(live_workers(session)),
    )


# Measured before the route reads any result: the other way round, a job that ended in between would leave
# a page that lacks its results and yet calls itself complete.
CoverageDep = Annotated[Coverage, Depends(measure_coverage)]


def latest_appearances(session: Session, count: int = 8) -> list[Segment]:
    """Each speaker's first segment in each of the newest shows."""
    firsts: dict[tuple[int, int | None], Segment] = {}
    for segment in list_segments(session, SegmentFilter(), Paging()).items:
        firsts.setdefault((segment.show_id, segment.speaker_id), segment)
    return list(firsts.values())[:count]
