from typing import Annotated

from fastapi import APIRouter, Query, Response

from app.archive.segments.schemas import Stretch
from app.archive.tables.shows import Show
from app.archive.tables.words import Quote
from app.archive.words import corrections
from app.archive.words.reading import quotes_in
from app.archive.words.schemas import QuoteOut
from app.archive.words.search import described
from app.core.paging import Page, paginate
from app.core.records import fetch
from app.core.schemas import Id
from app.features.transcripts import service
from app.features.transcripts.schemas import Citation, CorrectionIn, CorrectionOut, WordsChoiceIn
from app.pipeline.coverage.shows import ShowOut, with_progress
from app.pipeline.transcription import requests, setup
from app.web.access import admin_only
from app.web.dependencies import PagingDep, SessionDep, ZoneDep
from app.web.downloads import attachment, file_stem

router = APIRouter(tags=["Words"])
MEDIA_TYPES = {"srt": "application/x-subrip; charset=utf-8", "vtt": "text/vtt", "txt": "text/plain"}


@router.get("/shows/{show_id}/words")
def list_words(session: SessionDep, show_id: Id, paging: PagingDep) -> Page[QuoteOut]:
    """A show's sentences in order, each with its timed words."""
    page = paginate(
        session, quotes_in(fetch(session, Show, show_id).id).order_by(None), paging, Quote.start_ms, Quote.id
    )
    return Page(items=described(session, page.items), next=page.next)


@router.post("/shows/{show_id}/words", status_code=202)
def transcribe(session: SessionDep, show_id: Id) -> ShowOut:
    """Carries on if the words are unfinished, and otherwise starts again. Corrections stay."""
    return with_progress(session, [requests.transcribe_on_request(session, show_id)])[0]


@router.post("/shows/{show_id}/corrections", status_code=201)
def correct(session: SessionDep, show_id: Id, wanted: CorrectionIn) -> CorrectionOut:
    """Replace the words from `start` to `end`. No later transcription or analysis changes them."""
    done = corrections.correct(session, show_id, wanted.span_ms, wanted.text or "", wanted.seen_text)
    return CorrectionOut.model_validate(done)


@router.delete("/corrections/{correction_id}", status_code=204)
def undo_correction(session: SessionDep, correction_id: Id) -> None:
    corrections.undo(session, correction_id)


@router.get("/shows/{show_id}/citation")
def cite(session: SessionDep, show_id: Id, wanted: Annotated[Stretch, Query()], zone: ZoneDep) -> Citation:
    return Citation(text=service.citation(session, fetch(session, Show, show_id), wanted.span_ms, zone))


@router.get("/shows/{show_id}/transcript.{extension}", response_class=Response)
def export_transcript(
    session: SessionDep, show_id: Id, extension: service.TranscriptFormat, zone: ZoneDep
) -> Response:
    """Subtitles, or text by speaker."""
    show = fetch(session, Show, show_id)
    return Response(
        service.transcript_file(session, show, extension, zone),
        media_type=MEDIA_TYPES[extension],
        headers=attachment(file_stem(show.title, "transcript"), extension),
    )


@router.get("/words")
def get_setup(session: SessionDep) -> setup.WordsSetup:
    """Whether shows get words, how far the network is, and what the old shows would take."""
    return setup.words_setup(session)


@router.put("/words")
@admin_only
def choose(session: SessionDep, wanted: WordsChoiceIn) -> setup.WordsSetup:
    setup.choose(session, wanted.enabled)
    if wanted.enabled and wanted.old_shows:
        requests.request_backlog(session)
    return setup.words_setup(session)


@router.post("/words/backlog", status_code=202)
@admin_only
def transcribe_old_shows(session: SessionDep) -> setup.WordsSetup:
    """Work back through the shows that have no words, behind today's."""
    requests.request_backlog(session)
    return setup.words_setup(session)
