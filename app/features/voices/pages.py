from dataclasses import replace

from fastapi import APIRouter, Request, Response

from app.archive.segments.service import load_segments
from app.archive.tables.archive import get_archive
from app.archive.tables.speakers import Speaker
from app.archive.tables.voices import Voice
from app.core.records import fetch
from app.core.schemas import Id
from app.features.voices import service
from app.features.voices.tables import VoiceSearch
from app.pipeline.coverage.measuring import archive_coverage
from app.web.dependencies import PagingDep, SessionDep
from app.web.templating import render

router = APIRouter(prefix="/voices")
VOICES_A_PAGE = 15


@router.get("")
def voices(request: Request, session: SessionDep, paging: PagingDep) -> Response:
    coverage = archive_coverage(session)
    if get_archive(session).engine == "classic":
        return render(request, "voices/needs_neural.html")
    page = service.list_voices(session, replace(paging, limit=VOICES_A_PAGE))
    examples = service.examples_of(session, page.items)
    return render(request, "voices/list.html", page=page, examples=examples, coverage=coverage)


@router.get("/search")
def search(request: Request, session: SessionDep, search_id: Id | None = None) -> Response:
    coverage = archive_coverage(session)
    if get_archive(session).engine == "classic":
        return render(request, "voices/needs_neural.html")
    if search_id is None:
        return render(request, "voices/search.html")
    found = fetch(session, VoiceSearch, search_id)
    cosines = dict(found.hits)
    candidates = [(session.get(Speaker, speaker_id), *verdict) for speaker_id, *verdict in found.speakers]
    return render(
        request,
        "voices/search.html",
        search=found,
        candidates=[candidate for candidate in candidates if candidate[0]],
        hits=load_segments(session, cosines),
        cosines=cosines,
        coverage=coverage,
    )


@router.get("/{voice_id}")
def voice(request: Request, voice_id: Id, session: SessionDep, paging: PagingDep) -> Response:
    page = service.list_voice_segments(session, voice_id, paging)
    return render(request, "voices/voice.html", voice=fetch(session, Voice, voice_id), page=page)
