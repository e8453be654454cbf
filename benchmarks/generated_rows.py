"""The database rows of a generated archive, written in bulk."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.channels.names import channel_for
from app.archive.segments.decisions import Decision
from app.archive.segments.totals import recount
from app.archive.speakers.schemas import MembershipIn, SpeakerIn
from app.archive.speakers.service import add_speaker
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.speakers import Speaker
from app.core.database import Base, get_database, transaction
from app.core.records import batches, fold

CHANNELS = [
    "Canal Um",
    "Canal Dois",
    "Notícias 24",
    "Rádio Norte",
    "TV Sul",
    "Jornal TV",
    "Antena Leste",
    "Mundo",
]
FIRST_NAMES = "Ana António Beatriz Carlos Dália Estêvão Fátima Gonçalo Inês João".split()  # noqa: SIM905
_SEGMENT_COLUMNS = (
    "show_id, start_ms, end_ms, duration_ms, gender, voice, voice_id, position, evidence_row, "
    "speaker_id, status, confidence, scores, rejected, channel_id, recency, aired_at"
)


def add_speakers(session: Session, count: int) -> list[Speaker]:
    """One in ten changed party half a year ago."""
    switch = datetime.now(UTC).date() - timedelta(days=180)
    speakers = []
    for n in range(count):
        spells = [MembershipIn(group=f"Party {n % 7}")]
        if n % 10 == 9:
            spells[0].last_day = switch - timedelta(days=1)
            spells.append(MembershipIn(group=f"Party {(n + 1) % 7}", first_day=switch))
        name = f"{FIRST_NAMES[n % len(FIRST_NAMES)]} Generated {n + 1}"
        speakers.append(add_speaker(session, SpeakerIn(name=name, role="Deputy", memberships=spells)))
    return speakers


def add_show(session: Session, number: int, of: int, analysis: Analysis, segment_count: int) -> Show:
    """The shows are spread evenly over the year up to three days ago. They have no media."""
    year = timedelta(days=365)
    aired_at = (datetime.now(UTC) - timedelta(days=3) - year * (1 - number / of)).replace(
        second=0, microsecond=0
    )
    title = f"Generated news {number + 1}"
    show = Show(
        title=title,
        search_title=fold(title),
        channel=channel_for(session, CHANNELS[number % len(CHANNELS)]),
        aired_at=aired_at,
        zone="UTC",
        recency=-int(aired_at.timestamp()),
        backlog=True,
        filename=f"{title}.mp4",
        sha256=hashlib.sha256(title.encode()).hexdigest(),
        size_bytes=1,
        source=f"shows/generated-{number}",
        media_expired_at=aired_at,
        status="ready",
        ready_at=aired_at,
        analysis=analysis,
        duration_ms=analysis.duration_ms,
        segment_count=segment_count,
    )
    session.add(show)
    session.flush()
    return show


def add_segments(session: Session, show: Show, turns: Sequence[Any], decisions: Sequence[Decision]) -> None:
    """Straight through the driver: the ORM would take ten times as long."""
    assert show.analysis and show.aired_at and show.analysis.first_row is not None
    voice_ids = {pair[0]: pair[1] for pair in show.analysis.voices}
    began = show.aired_at.replace(tzinfo=None)
    rows = [
        (
            *(show.id, turn.start_ms, turn.end_ms, turn.end_ms - turn.start_ms, turn.gender, turn.voice),
            *(
                voice_ids.get(turn.voice),
                n,
                show.analysis.first_row + n,
                *decision[:3],
                json.dumps(decision.scores),
            ),
            *("[]", show.channel_id, show.recency),
            (began + timedelta(milliseconds=turn.start_ms)).isoformat(" ", "microseconds"),
        )
        for n, (turn, decision) in enumerate(zip(turns, decisions, strict=True))
    ]
    insert_rows(session, "segments", _SEGMENT_COLUMNS, rows)


def insert_rows(session: Session, table: str, columns: str, rows: Sequence[Sequence[object]]) -> None:
    cursor: Any = session.connection().connection.cursor()
    if get_database().dialect.name == "sqlite":
        marks = ",".join("?" for _ in columns.split(","))
        cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", rows)
    else:
        with cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


@contextmanager
def indexed_afterwards() -> Iterator[None]:
    """Add segments without their indexes; then build those, and all the totals."""
    indexes = Base.metadata.tables["segments"].indexes
    for index in indexes:
        index.drop(get_database())
    yield
    for index in indexes:
        index.create(get_database())
    gather_statistics()
    with transaction() as session:
        speaker_ids = session.scalars(select(Speaker.id)).all()
        recount(session, [], [], session.scalars(select(Segment.voice_id).distinct()).all())
        for show_ids in batches(session.scalars(select(Show.id)).all()):
            recount(session, show_ids, speaker_ids)
            session.commit()
    gather_statistics()


def gather_statistics() -> None:
    """What PostgreSQL's autovacuum would have done while the archive grew."""
    if get_database().dialect.name == "postgresql":
        with get_database().connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")
