from sqlalchemy.orm import Session

from app.archive.segments.schemas import SegmentFilter
from app.archive.segments.service import list_segments
from app.archive.tables.segments import Segment
from app.core.paging import Paging


def latest_appearances(session: Session, count: int = 8) -> list[Segment]:
    """Each speaker's first segment in each of the newest shows."""
    firsts: dict[tuple[int, int | None], Segment] = {}
    for segment in list_segments(session, SegmentFilter(), Paging()).items:
        firsts.setdefault((segment.show_id, segment.speaker_id), segment)
    return list(firsts.values())[:count]
