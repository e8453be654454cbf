"""Analysed shows with chosen segments, written straight into the archive: no audio, no engine."""

import uuid
from datetime import datetime

from app.archive.channels.names import channel_for
from app.archive.segments.totals import recount
from app.archive.segments.writing import on_air
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.speakers import Speaker
from app.archive.tables.words import Transcript
from app.archive.words.reading import WHOLE_SHOW
from app.archive.words.writing import follow_segments, replace_automatic
from app.core.database import now, transaction
from app.core.records import fold
from celebvoices.words.text import Word

AWKWARD_NAME = "=1+1 <b>Zé</b>"


def enrol(name):
    with transaction() as session:
        session.add(speaker := Speaker(name=name, search_name=fold(name)))
    return speaker.id


def air(turns, aired_at=None, status="ready", seconds=3600, **facts):
    """A show of turns (speaker id, start, end, status), in seconds; gives its id."""
    aired_at = datetime.fromisoformat(aired_at) if isinstance(aired_at, str) else aired_at
    with transaction() as session:
        show = Show(aired_at=aired_at, status=status, recency=-int((aired_at or now()).timestamp()))
        defaults = {
            "title": "News",
            "filename": "news.mp4",
            "sha256": uuid.uuid4().hex,
            "source": "shows/news",
        }
        if name := facts.pop("channel", None):
            show.channel = channel_for(session, name)
        for name, value in (defaults | {"search_title": "news", "size_bytes": 1} | facts).items():
            setattr(show, name, value)
        show.aired_on = aired_at.date() if show.date_only else None
        if status == "ready":
            show.duration_ms = seconds * 1000
            show.analysis = Analysis(
                engine="classic",
                model="m",
                file="none",
                duration_ms=show.duration_ms,
                has_video=True,
                track=1,
            )
        session.add(show)
        session.flush()
        add_turns(session, show, turns)
    return show.id


def add_turns(session, show, turns):
    place_turns(session, show, turns)
    recount(session, [show.id], [turn[0] for turn in turns])


def place_turns(session, show, turns):
    for voice, (speaker_id, start, end, status) in enumerate(turns):
        start_ms, end_ms = round(start * 1000), round(end * 1000)
        segment = Segment(show_id=show.id, start_ms=start_ms, end_ms=end_ms, duration_ms=end_ms - start_ms)
        segment.speaker_id, segment.status, segment.confidence, segment.voice = speaker_id, status, 0.9, voice
        segment.channel_id, segment.recency, segment.aired_at = (
            show.channel_id,
            show.recency,
            on_air(show, start_ms),
        )
        session.add(segment)


def timed(text, start):
    """Words of 0.4 s, one every half second from `start`."""
    first_ms = round(start * 1000)
    return [
        Word(first_ms + 500 * n, first_ms + 500 * n + 400, word) for n, word in enumerate(text.split(" "))
    ]


def say(show_id, lines):
    """Give a show its words, {start: text}, as the transcription would."""
    with transaction() as session:
        show, words = (
            session.get(Show, show_id),
            [w for start, text in lines.items() for w in timed(text, start)],
        )
        transcript = session.merge(Transcript(show_id=show_id, track=1, heard=[list(WHOLE_SHOW)]))
        follow_segments(session, show, transcript)
        replace_automatic(session, show, [WHOLE_SHOW], words)
        transcript.status, transcript.finished_at = "ready", now()
    return show_id
