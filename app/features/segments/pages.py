from fastapi import APIRouter, Request, Response

from app.archive.segments.service import get_segment, voice_name
from app.core.schemas import Id
from app.web.dependencies import SessionDep
from app.web.templating import redirect, render

router = APIRouter(prefix="/segments")


@router.get("/{segment_id}")
def open_segment(request: Request, segment_id: Id, session: SessionDep) -> Response:
    segment = get_segment(session, segment_id)
    return redirect(
        request, f"/shows/{segment.show_id}?t={segment.start_ms / 1000}&end={segment.end_ms / 1000}"
    )


@router.get("/{segment_id}/summary")
def summary(request: Request, segment_id: Id, session: SessionDep) -> Response:
    """What the panel beside a show's timeline says about the chosen segment."""
    segment = get_segment(session, segment_id)
    return render(request, "segments/summary.html", segment=segment, voice=voice_name(segment.voice))
