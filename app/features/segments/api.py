from typing import Annotated

from fastapi import APIRouter, Query

from app.archive.segments import service
from app.archive.segments.schemas import ArchiveFilter, SegmentFilter, SegmentOut
from app.archive.tables.speakers import Speaker
from app.core.paging import Page
from app.core.records import fetch
from app.core.schemas import Id
from app.web.dependencies import PagingDep, SessionDep, ZoneDep

router = APIRouter(tags=["Segments"])


@router.get("/speakers/{speaker_id}/segments")
def list_speaker_segments(
    speaker_id: Id,
    wanted: Annotated[SegmentFilter, Query()],
    session: SessionDep,
    paging: PagingDep,
    zone: ZoneDep,
) -> Page[SegmentOut]:
    """Where a speaker speaks, newest show first: `named` and `confirmed`, unless `status` asks for others."""
    fetch(session, Speaker, speaker_id)
    return service.list_segments(session, wanted, paging, speaker_id=speaker_id, zone=zone).map(SegmentOut.of)


@router.get("/shows/{show_id}/segments")
def list_show_segments(
    show_id: Id,
    wanted: Annotated[ArchiveFilter, Query()],
    session: SessionDep,
    paging: PagingDep,
    zone: ZoneDep,
) -> Page[SegmentOut]:
    """Who spoke when in a show: every status, unless `status` narrows it."""
    wanted.show_id = show_id
    return service.list_segments(
        session, wanted, paging, speaker_id=wanted.speaker_id, zone=zone, default=service.ALL_STATUSES
    ).map(SegmentOut.of)


@router.get("/segments")
def list_segments(
    wanted: Annotated[ArchiveFilter, Query()], session: SessionDep, paging: PagingDep, zone: ZoneDep
) -> Page[SegmentOut]:
    """Everybody's `named` and `confirmed` segments. `status=suggested` is the review queue."""
    page = service.list_segments(session, wanted, paging, speaker_id=wanted.speaker_id, zone=zone)
    return page.map(SegmentOut.of)


@router.get("/segments/{segment_id}")
def get_segment(segment_id: Id, session: SessionDep) -> SegmentOut:
    """An id from before a re-analysis gives the segment that overlaps the old one most."""
    return SegmentOut.of(service.get_segment(session, segment_id))
