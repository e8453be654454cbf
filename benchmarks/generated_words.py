"""Words for a generated archive: 150 a minute, drawn by Zipf's law from 200,000 made-up ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from rich.progress import track
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.tables.segments import COUNTED, Segment
from app.archive.tables.shows import Show
from app.archive.tables.words import Quote, Transcript
from app.archive.words.keys import key_of
from app.archive.words.terms import terms_of
from app.archive.words.writing import layout_of
from app.core.database import get_database, transaction
from benchmarks.generated_rows import gather_statistics, insert_rows

WORD_MS, SENTENCE_WORDS = 400, 24
_COLUMNS = "id, show_id, start_ms, end_ms, segment_id, speaker_id, is_checked, text, times, terms"
_TICKS = np.array([(40 * n, 40 * n + 32) for n in range(2 * SENTENCE_WORDS)], "<u2").tobytes()


@cache
def vocabulary() -> list[str]:
    """The commonest first, and those are the shortest."""
    syllables = [first + second for second in "aeiou" for first in "bcdfglmnprst"]
    longer = [list(map("".join, product(syllables, repeat=count))) for count in (2, 3)]
    for words in longer:
        np.random.default_rng(0).shuffle(words)
    return [*syllables, *longer[0], *longer[1]][:200_000]


def _rows(session: Session, show: Show, drawn: list[str]) -> Iterator[tuple[Any, ...]]:
    turns = select(Segment.id, Segment.start_ms, Segment.end_ms, Segment.speaker_id, Segment.status)
    for segment_id, start_ms, end_ms, speaker_id, status in session.execute(turns.filter_by(show_id=show.id)):
        speaker_id, first, last = (
            speaker_id if status in COUNTED else None,
            start_ms // WORD_MS + 1,
            end_ms // WORD_MS,
        )
        labels = terms_of("", speaker_id, show.channel_id)
        for at in range(first, last, SENTENCE_WORDS):
            text = " ".join(words := drawn[at : min(at + SENTENCE_WORDS, last)])
            times = at * WORD_MS, (at + len(words)) * WORD_MS - 80
            own = f"{text.capitalize()}.", _TICKS[: 4 * len(words)], f"{text} {labels}"
            yield key_of(show, times[0]), show.id, *times, segment_id, speaker_id, False, *own


@contextmanager
def _indexed_afterwards() -> Iterator[None]:
    if get_database().dialect.name == "sqlite":
        ask = "SELECT sql FROM sqlite_schema WHERE name = 'quote_added'"
        drop, before = "DROP TRIGGER quote_added", "INSERT INTO quote_index (quote_index) VALUES ('rebuild')"
    else:
        ask = "SELECT indexdef FROM pg_indexes WHERE indexname = 'quote_index'"
        drop, before = "DROP INDEX quote_index", "SET LOCAL maintenance_work_mem = '1GB'"
    with get_database().begin() as connection:
        create = connection.exec_driver_sql(ask).scalar_one()
        connection.exec_driver_sql(drop)
    yield
    with get_database().begin() as connection:
        for statement in (before, create):
            connection.exec_driver_sql(statement)
    gather_statistics()


def add_words() -> None:
    """Does nothing if the archive has some."""
    with transaction() as session:
        if session.scalar(select(Quote.id).limit(1)):
            return
    words, random = np.array(vocabulary(), object), np.random.default_rng(0)
    shares = np.cumsum(1 / np.arange(1, len(words) + 1))
    with _indexed_afterwards(), transaction() as session:
        for show in track(session.scalars(select(Show).order_by(Show.id)).all(), "Generating words"):
            ranks = np.searchsorted(shares, random.uniform(0, shares[-1], (show.duration_ms or 0) // WORD_MS))
            insert_rows(session, "quotes", _COLUMNS, sorted(_rows(session, show, words[ranks].tolist())))
            heard, layout = [[0, show.duration_ms]], layout_of(session, show)
            session.add(
                Transcript(show_id=show.id, track=1, status="ready", version=1, heard=heard, layout=layout)
            )
