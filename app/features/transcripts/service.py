"""A show's words by speaker."""

from dataclasses import dataclass, field
from itertools import compress, groupby
from typing import Literal
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from app.archive.segments.layout import Span, overlap_ms
from app.archive.segments.service import voice_name
from app.archive.segments.writing import on_air
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Show
from app.archive.tables.words import Quote, Transcript
from app.archive.words.reading import quotes_in, words_in
from app.archive.words.subtitles import cues_of
from app.archive.words.writing import settled_spans
from app.core.errors import Conflict, NotFound
from app.core.formatting import clock, written
from app.core.settings import get_settings
from app.core.subtitles import Cue, srt, webvtt
from celebvoices.words.text import text_of

TranscriptFormat = Literal["srt", "vtt", "txt"]


@dataclass
class Paragraph:
    """One segment's quotes; or, with none, speech that was not transcribed, or was erased."""

    start_ms: int
    end_ms: int
    segment: Segment | None
    quotes: list[Quote] = field(default_factory=list)
    is_erased: bool = False

    @property
    def name(self) -> str:
        speaker = self.segment and self.segment.counted_speaker
        return speaker.name if speaker else voice_name(self.segment.voice if self.segment else None)


def _segments(session: Session, show_id: int) -> dict[int | None, Segment]:
    theirs = select(Segment).filter_by(show_id=show_id).options(joinedload(Segment.speaker))
    return {segment.id: segment for segment in session.scalars(theirs)}


def paragraphs_of(session: Session, show_id: int) -> list[Paragraph]:
    segments, quotes = _segments(session, show_id), session.scalars(quotes_in(show_id)).all()
    unclear = session.scalar(select(Transcript.unclear).filter_by(show_id=show_id)) or []
    gaps = [
        Paragraph(start, end, None)
        for start, end in unclear
        if not any(quote.is_checked and quote.start_ms < end and quote.end_ms > start for quote in quotes)
    ]
    erased = set(settled_spans(session, session.get_one(Show, show_id))[1])
    gaps += [Paragraph(start, end, None, is_erased=True) for start, end in erased]
    paragraphs: list[Paragraph] = []
    parts: list[Quote | Paragraph] = [*quotes, *gaps]
    for part in sorted(parts, key=lambda part: part.start_ms):
        if isinstance(part, Paragraph):
            paragraphs.append(part)
            continue
        segment, last = segments.get(part.segment_id), paragraphs[-1] if paragraphs else None
        if not (last and last.quotes and last.segment is segment and part.start_ms - last.start_ms < 45_000):
            paragraphs.append(last := Paragraph(part.start_ms, part.end_ms, segment))
        last.quotes.append(part)
        last.end_ms = part.end_ms
    return paragraphs


def show_cues(paragraphs: list[Paragraph]) -> list[Cue]:
    return cues_of([(each.name, quote.words) for each in paragraphs for quote in each.quotes])


def transcript_file(session: Session, show: Show, kind: TranscriptFormat, zone: ZoneInfo) -> str:
    transcript, paragraphs = session.get(Transcript, show.id), paragraphs_of(session, show.id)
    is_whole = transcript and transcript.status == "ready"
    if not (paragraphs or is_whole):
        raise Conflict("This show has no words yet.")
    if kind != "txt":
        return (srt if kind == "srt" else webvtt)(show_cues(paragraphs))
    remarks = [
        "Automatic transcript. Paragraphs marked ✓ were checked by a person.",
        "" if is_whole else "It is not complete.",
        "Only enrolled speakers were transcribed." if transcript and transcript.is_limited else "",
    ]
    head = "\n".join(filter(None, [show.title, _whereabouts(show, 0, zone), " ".join(remarks).strip()]))
    return "\n\n".join([head, *map(_as_text, paragraphs)]) + "\n"


def _as_text(paragraph: Paragraph) -> str:
    if not paragraph.quotes:
        cause = "erased" if paragraph.is_erased else "not transcribed"
        return f"[{clock(paragraph.start_ms)}] ({cause} until {clock(paragraph.end_ms)})"
    mark = " ✓" if all(quote.is_checked for quote in paragraph.quotes) else ""
    return (
        f"[{clock(paragraph.start_ms)}] {paragraph.name}{mark}\n{' '.join(q.text for q in paragraph.quotes)}"
    )


def _whereabouts(show: Show, at_ms: int, zone: ZoneInfo) -> str:
    aired_at = on_air(show, at_ms)
    when = (
        written(show.aired_on or aired_at.astimezone(zone), show.date_only, with_zone=True)
        if aired_at
        else None
    )
    return ", ".join(filter(None, [show.channel_name, when]))


def citation(session: Session, show: Show, span: Span, zone: ZoneInfo) -> str:
    """Each speaker's words go under their own name. A suggested name is left out."""
    if not (said := words_in(session, show.id, span)):
        raise NotFound("There are no words in that stretch.")
    segments = _segments(session, show.id)

    def speaker_of(quote: Quote) -> str:
        segment = segments.get(quote.segment_id)
        if segment and (speaker := segment.counted_speaker):
            return speaker.name
        return "Unnamed voice" + (f" {segment.voice + 1}" if segment and segment.voice is not None else "")

    lines = [
        f"“{text_of(word for _, words in own for word in words)}” — {name}"
        for name, own in groupby(said, lambda each: speaker_of(each[0]))
    ]
    start_ms, end_ms = said[0][1][0].start_ms, said[-1][1][-1].end_ms
    source = ", ".join(filter(None, [show.title, _whereabouts(show, start_ms, zone)]))
    doubts = {
        "automatic transcript": not all(quote.is_checked for quote, _ in said),
        "speaker recognised automatically": any(
            (segment := segments.get(quote.segment_id)) and segment.status == "named" for quote, _ in said
        ),
        "some words were erased": any(overlap_ms(span, each) for each in settled_spans(session, show)[1]),
    }
    label = f" ({'; '.join(compress(doubts, doubts.values()))})" if any(doubts.values()) else ""
    link = f"{get_settings().base_url}/shows/{show.id}?t={start_ms / 1000}&end={end_ms / 1000}"
    return "\n".join([*lines, source + label, link])
