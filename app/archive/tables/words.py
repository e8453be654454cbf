from datetime import datetime
from itertools import batched
from struct import pack, unpack
from typing import Literal

from sqlalchemy import JSON, ForeignKey, Index, LargeBinary, Text
from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base, now
from celebvoices.base.messages import Message
from celebvoices.words.text import Word

WordsStatus = Literal["off", "queued", "transcribing", "ready", "failed"]
TICK_MS = 10


class Transcript(Base):
    """How far a show's words have come. A show without one has none."""

    __tablename__ = "transcripts"
    # Every search asks this of all shows, and the rows are long.
    __table_args__ = (Index("ix_transcripts_state", "status", "is_limited", "show_id", "unclear_ms"),)

    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), primary_key=True)
    status: Mapped[WordsStatus] = mapped_column(Text, default="queued")
    error: Mapped[Message | None]
    is_limited: Mapped[bool] = mapped_column(default=False)
    """Only enrolled speakers were transcribed."""
    track: Mapped[int]
    finished_at: Mapped[datetime | None]
    version: Mapped[int] = mapped_column(default=0)
    """Rises with every change to its quotes."""
    is_stale: Mapped[bool] = mapped_column(default=False, index=True)
    """Its quotes have yet to follow a change to the segments."""
    unclear_ms: Mapped[int] = mapped_column(default=0)
    heard: Mapped[list[list[int]]] = mapped_column(JSON, default=list, deferred=True)
    """[start_ms, end_ms] of what the network has been through."""
    unclear: Mapped[list[list[int]]] = mapped_column(JSON, default=list, deferred=True)
    """Of that, the speech that it could not transcribe."""
    layout: Mapped[list[list[int]]] = mapped_column(JSON, default=list, deferred=True)
    """The show and its segments as the quotes last saw them."""


class Quote(Base):
    """A sentence, or the part of one that lies in one segment. Only `app.archive.words.writing` changes it.

    Migration 0017 adds each database's full-text index of `terms`.
    """

    __tablename__ = "quotes"
    __table_args__ = (Index("ix_quotes_show", "show_id", "start_ms"),)

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    """Rises with the air time: see `app.archive.words.keys`."""
    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"))
    start_ms: Mapped[int]
    end_ms: Mapped[int]
    segment_id: Mapped[int | None] = mapped_column(index=True)
    speaker_id: Mapped[int | None]
    """Of a named or confirmed segment. For filtering only: a name is always read from the segment."""
    is_checked: Mapped[bool]
    text: Mapped[str]
    """Its words, with a space between them."""
    times: Mapped[bytes] = mapped_column(LargeBinary)
    """Each word's start and end, in ticks from `start_ms`, as 16-bit numbers."""
    terms: Mapped[str]

    @property
    def words(self) -> list[Word]:
        ticks = unpack(f"<{len(self.times) // 2}H", self.times)
        times = batched((self.start_ms + tick * TICK_MS for tick in ticks), 2, strict=True)
        return [
            Word(start, end, text) for (start, end), text in zip(times, self.text.split(" "), strict=True)
        ]


def packed_times(words: list[Word]) -> bytes:
    ticks = [(ms - words[0].start_ms) // TICK_MS for word in words for ms in word[:2]]
    return pack(f"<{len(ticks)}H", *ticks)


class Correction(Base):
    """A stretch whose words a person has settled. The network never writes there again."""

    __tablename__ = "corrections"

    id: Mapped[int] = mapped_column(primary_key=True)
    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), index=True)
    start_ms: Mapped[int]
    end_ms: Mapped[int]
    replaced: Mapped[list[tuple[int, int, str]] | None] = mapped_column(JSON(none_as_null=True))
    """The words that were there, for undoing. None once they are erased."""
    is_erasure: Mapped[bool] = mapped_column(default=False)
    """A deleted speaker spoke here. It holds for the show's repeats too."""
    author: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)


class SavedSearch(Base):
    """Every user sees it. Feeds and alerts follow it."""

    __tablename__ = "saved_searches"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    q: Mapped[str | None]
    speaker_id: Mapped[int | None] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"), index=True)
    group_id: Mapped[int | None] = mapped_column(ForeignKey("groups.id", ondelete="CASCADE"))
    channel: Mapped[str | None]
    """By name, which stays an alias when the channel is renamed or merged."""
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id", ondelete="SET NULL"))
    created_at: Mapped[datetime] = mapped_column(default=now)
