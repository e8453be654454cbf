import asyncio
import time
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Response
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from app.archive.segments.schemas import SegmentOut
from app.archive.segments.service import load_segments
from app.archive.speakers.schemas import SpeakerChoice, SpeakerOut
from app.archive.tables.speakers import Speaker
from app.archive.tables.voices import Voice
from app.core.paging import Page
from app.core.records import fetch
from app.core.schemas import Id
from app.features.voices import service
from app.features.voices.schemas import Candidate, Hit, SearchOut, VoiceOut
from app.features.voices.tables import VoiceSearch
from app.web.access import any_user, large_body
from app.web.dependencies import PagingDep, SessionDep
from app.web.multipart import Uploaded, upload_body

router = APIRouter(tags=["Voices"])


def _voices_out(session: Session, voices: list[Voice]) -> list[VoiceOut]:
    examples = service.examples_of(session, voices)
    return [
        VoiceOut.reading(
            voice, seconds=voice.speech_ms / 1000, examples=list(map(SegmentOut.of, examples[voice.id]))
        )
        for voice in voices
    ]


@router.get("/voices")
def list_voices(session: SessionDep, paging: PagingDep) -> Page[VoiceOut]:
    """Voices without a name that recur across shows, the most heard first; at most 50 a page."""
    page = service.list_voices(session, replace(paging, limit=min(paging.limit, 50)))
    return Page(items=_voices_out(session, page.items), next=page.next)


@router.get("/voices/{voice_id}")
def get_voice(voice_id: Id, session: SessionDep) -> VoiceOut:
    return _voices_out(session, [fetch(session, Voice, voice_id)])[0]


@router.get("/voices/{voice_id}/segments")
def list_voice_segments(voice_id: Id, session: SessionDep, paging: PagingDep) -> Page[SegmentOut]:
    """The longest first."""
    return service.list_voice_segments(session, voice_id, paging).map(SegmentOut.of)


@router.post("/voices/{voice_id}/name", status_code=202)
def name_voice(voice_id: Id, choice: SpeakerChoice, session: SessionDep) -> SpeakerOut:
    """The voice's examples become samples of that speaker, and matching finds the other appearances."""
    return SpeakerOut.of(service.name_voice(session, voice_id, choice))


@router.post("/voice-searches", openapi_extra=upload_body(), responses={202: {"model": SearchOut}})
@any_user
@large_body
async def search_by_voice(
    upload: Uploaded,
    session: SessionDep,
    response: Response,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the result.")] = 15,
) -> SearchOut:
    """Who speaks in a clip, and where that voice occurs. The clip is not kept.

    If the workers take longer than `wait`, the answer is 202 and `queued`: poll the search by its id.
    """

    def start() -> int:
        search = service.start_search(session, upload.path, upload.filename)
        session.commit()
        return search.id

    def look() -> SearchOut:
        found = get_search(search_id, session)
        session.rollback()
        return found

    search_id, deadline = await run_in_threadpool(start), time.monotonic() + wait
    while (found := await run_in_threadpool(look)).status == "queued" and time.monotonic() < deadline:
        await asyncio.sleep(0.04)
    response.status_code = 202 if found.status == "queued" else 200
    return found


@router.get("/voice-searches/{search_id}")
def get_search(search_id: Id, session: SessionDep) -> SearchOut:
    """Results are kept for a day."""
    search = fetch(session, VoiceSearch, search_id)
    cosines = dict(search.hits)
    return SearchOut.reading(
        search,
        speakers=[
            Candidate(speaker_id=speaker_id, name=speaker.name, status=status, confidence=confidence)
            for speaker_id, status, confidence in search.speakers
            if (speaker := session.get(Speaker, speaker_id))
        ],
        hits=[
            Hit(similarity=cosines[s.id], segment=SegmentOut.of(s)) for s in load_segments(session, cosines)
        ],
    )
