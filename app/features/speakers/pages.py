from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.archive.channels.names import asked_name, list_channels
from app.archive.counting.speakers import last_heard
from app.archive.segments.schemas import SegmentFilter
from app.archive.segments.service import list_segments
from app.archive.speakers.groups import list_groups
from app.archive.speakers.service import find_speaker, list_speakers
from app.archive.tables.sheets import Ceded
from app.archive.tables.speakers import Speaker
from app.core.paging import Paging
from app.core.records import fetch
from app.core.schemas import Blank, Id, Text
from app.pipeline.coverage.measuring import archive_coverage
from app.web.access import editor_only
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.templating import render

router = APIRouter(prefix="/speakers")
OptionalId = Annotated[Id | None, Blank]


@router.get("")
def speakers(
    request: Request, session: SessionDep, paging: PagingDep, q: Text = "", group_id: OptionalId = None
) -> Response:
    groups = [(group.id, group.name) for group in list_groups(session)]
    page = list_speakers(session, paging, q, group_id)
    return render(request, "speakers/list.html", page=page, q=q, groups=groups, group_id=group_id)


@router.get("/new")
@editor_only
def new_speaker(request: Request) -> Response:
    return render(request, "speakers/new.html")


@router.get("/choices")
def choices(
    request: Request, session: SessionDep, q: Text = "", or_new: bool = False, without: OptionalId = None
) -> Response:
    """The list in the dialog that picks a speaker."""
    found = [
        speaker for speaker in list_speakers(session, Paging(limit=30), q).items if speaker.id != without
    ]
    return render(
        request, "speakers/choices.html", speakers=found, q=q, or_new=or_new and not find_speaker(session, q)
    )


def _heading(session: Session, speaker_id: int) -> dict[str, Any]:
    return {
        "speaker": fetch(session, Speaker, speaker_id),
        "last_heard": last_heard(session, speaker_id),
        "ceded_ms": session.scalar(select(func.sum(Ceded.speech_ms)).where(Ceded.speaker_id == speaker_id)),
    }


@router.get("/{speaker_id}")
def segments(
    request: Request,
    speaker_id: Id,
    wanted: Annotated[SegmentFilter, Query()],
    session: SessionDep,
    paging: PagingDep,
    zone: ZoneDep,
) -> Response:
    coverage = archive_coverage(session)
    return render(
        request,
        "speakers/segments.html",
        **_heading(session, speaker_id),
        page=list_segments(session, wanted, paging, speaker_id=speaker_id, zone=zone),
        is_filtered=bool(wanted.model_dump(exclude_defaults=True)),
        channels=list_channels(session),
        chosen_channel=asked_name(session, wanted.channel),
        coverage=coverage,
    )


@router.get("/{speaker_id}/samples")
def samples(request: Request, speaker_id: Id, session: SessionDep) -> Response:
    return render(request, "speakers/samples.html", **_heading(session, speaker_id))


@router.get("/{speaker_id}/profile")
def profile(request: Request, speaker_id: Id, session: SessionDep) -> Response:
    groups = [group.name for group in list_groups(session)]
    return render(request, "speakers/profile.html", groups=groups, **_heading(session, speaker_id))
