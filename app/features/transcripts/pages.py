from fastapi import APIRouter, Request, Response

from app.archive.tables.shows import Show
from app.core.records import fetch
from app.core.schemas import Id
from app.core.subtitles import webvtt
from app.features.transcripts.service import paragraphs_of, show_cues
from app.pipeline.transcription.setup import words_setup
from app.web.access import admin_only
from app.web.dependencies import SessionDep
from app.web.templating import render

router = APIRouter()


@router.get("/shows/{show_id}/transcript")
def transcript(request: Request, session: SessionDep, show_id: Id) -> Response:
    """What the panel beside a show's player holds."""
    paragraphs = paragraphs_of(session, fetch(session, Show, show_id).id)
    return render(request, "transcripts/paragraphs.html", paragraphs=paragraphs)


@router.get("/media/shows/{show_id}/subtitles")
def subtitles(session: SessionDep, show_id: Id) -> Response:
    paragraphs = paragraphs_of(session, fetch(session, Show, show_id).id)
    return Response(webvtt(show_cues(paragraphs)), media_type="text/vtt")


@router.get("/words")
@admin_only
def setup_page(request: Request, session: SessionDep) -> Response:
    return render(request, "transcripts/setup.html", setup=words_setup(session))
