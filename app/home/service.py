from dataclasses import dataclass
from time import monotonic
from typing import Annotated

from fastapi import Depends
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.dependencies import SessionDep
from app.jobs.sweeper import live_workers
from app.matching.outdated import UpgradeState, measure_upgrade
from app.matching.state import ENROLLING, MatchingState, matching_state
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
    upgrade: UpgradeState
    matching: MatchingState
    is_enrolling: bool
    has_worker: bool

    @property
    def shows(self) -> int:
        return self.ready + self.failed + self.pending

    @property
    def is_working(self) -> bool:
        return bool(self.pending or self.upgrade.waiting or self.is_enrolling or self.matching.pending)

    @property
    def is_searched(self) -> bool:
        """Every speaker has been looked for in every show, if only as an earlier method described it."""
        is_behind = self.pending or self.is_enrolling or self.matching.pending
        return not (is_behind or self.failed or self.upgrade.unsearchable)

    @property
    def is_complete(self) -> bool:
        return self.is_searched and not (self.upgrade.waiting or self.upgrade.skipped)


def measure_coverage(session: SessionDep) -> Coverage:
    # In the order in which work is handed on, so that none slips between two of these reads.
    is_enrolling, shows, failed, pending = session.execute(_WORK).one()
    return Coverage(
        ready=shows - failed - pending,
        failed=failed,
        pending=pending,
        upgrade=measure_upgrade(session),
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
