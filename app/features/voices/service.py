"""Recurring voices without a name, naming one, and asking where a clip's voice occurs."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.archive.segments.service import load_segments
from app.archive.speakers.samples import keep_sample
from app.archive.speakers.schemas import SpeakerChoice
from app.archive.speakers.service import chosen_speaker
from app.archive.tables.segments import Segment
from app.archive.tables.speakers import Speaker
from app.archive.tables.voices import Voice
from app.core.audit import audit
from app.core.database import now
from app.core.errors import Conflict
from app.core.paging import Page, Paging, paginate
from app.core.records import fetch
from app.core.settings import get_settings
from app.core.storage import discard, move_in
from app.features.voices.tables import VoiceSearch
from app.jobs import Priority, enqueue
from app.pipeline.engine.choice import require_neural
from app.pipeline.playback.samples import cut_segment
from celebvoices.base.errors import CelebvoicesError

EXAMPLES = 3
_CANDIDATES = 12


def list_voices(session: Session, paging: Paging) -> Page[Voice]:
    """The most heard first."""
    require_neural(session)
    return paginate(session, select(Voice), paging, Voice.speech_ms, Voice.id, descending=True)


def examples_of(session: Session, voices: Sequence[Voice]) -> dict[int, list[Segment]]:
    """For each voice's id, its longest segments from different shows: to listen to, and to enrol from."""
    chosen: dict[int, dict[int, int]] = {voice.id: {} for voice in voices}
    longest = select(Segment.show_id, Segment.id).filter_by(status="unknown")
    longest = longest.order_by(Segment.duration_ms.desc(), Segment.show_id.desc(), Segment.id.desc())
    longest = longest.limit(_CANDIDATES)
    playable = longest.where(Segment.show.has(media_expired_at=None))
    for voice_id, shows in chosen.items():
        of_voice = Segment.voice_id == voice_id
        found = get_settings().retention_days and session.execute(playable.where(of_voice)).all()
        for show_id, segment_id in found or session.execute(longest.where(of_voice)):
            if len(shows) < EXAMPLES:
                shows.setdefault(show_id, segment_id)
    examples: dict[int, list[Segment]] = {voice.id: [] for voice in voices}
    for segment in load_segments(session, [i for shows in chosen.values() for i in shows.values()]):
        examples[segment.voice_id or 0].append(segment)
    return examples


def list_voice_segments(session: Session, voice_id: int, paging: Paging) -> Page[Segment]:
    """The longest first."""
    unknown = select(Segment.id).filter_by(voice_id=fetch(session, Voice, voice_id).id, status="unknown")
    page = paginate(
        session, unknown, paging, Segment.duration_ms, Segment.show_id, Segment.id, descending=True
    )
    return Page(items=load_segments(session, page.items), next=page.next)


def name_voice(session: Session, voice_id: int, choice: SpeakerChoice) -> Speaker:
    """Keep the voice's examples as samples of a speaker. Matching then finds every other appearance."""
    voice = fetch(session, Voice, voice_id)
    if choice.speaker_id:
        fetch(session, Speaker, choice.speaker_id)
    samples, obstacle = [], CelebvoicesError("It has no segment left.")
    for segment in examples_of(session, [voice])[voice.id]:
        try:
            samples.append(cut_segment(segment))
        except CelebvoicesError as error:
            obstacle = error
    if not samples:
        raise Conflict(f"No sample can be cut from this voice's segments. {obstacle}")
    speaker = chosen_speaker(session, choice)
    for sample in samples:
        keep_sample(session, speaker, sample)
    audit(session, "voice.name", voice.id, speaker.name)
    return speaker


def start_search(session: Session, clip: Path, filename: str) -> VoiceSearch:
    require_neural(session)
    search = VoiceSearch(filename=filename, file=move_in("tmp/searches", clip))
    session.add(search)
    session.flush()
    enqueue(session, "search", search.id, priority=Priority.URGENT, label=filename)
    audit(session, "voice.search", search.id, filename)
    return search


def forget_old_searches(session: Session) -> None:
    old = VoiceSearch.created_at < now() - timedelta(days=1)
    if session.scalar(select(VoiceSearch.id).where(old).limit(1)):
        discard(session, *session.scalars(delete(VoiceSearch).where(old).returning(VoiceSearch.file)))
