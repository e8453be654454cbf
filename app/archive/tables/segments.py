from datetime import datetime
from typing import Literal

from sqlalchemy import JSON, ForeignKey, Index, Text, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.archive.tables.reviews import Review
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.archive.tables.words import Quote
from app.core.database import Base

SegmentStatus = Literal["named", "confirmed", "suggested", "unknown"]
COUNTED: tuple[SegmentStatus, ...] = ("named", "confirmed")

# A list's order, then all that it filters by: a filter that few segments pass never reads the table.
_LISTING = (
    "status",
    "recency",
    "show_id",
    "start_ms",
    "id",
    "confidence",
    "duration_ms",
    "channel_id",
    "aired_at",
)


def _partial_index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


class Segment(Base):
    """One turn of speech, with reviews applied. Only `app.archive.segments.writing` changes this table."""

    __tablename__ = "segments"
    __table_args__ = (
        _partial_index("ix_segments_speaker", "speaker_id", *_LISTING, where="speaker_id IS NOT NULL"),
        Index("ix_segments_status", *_LISTING),
        Index("ix_segments_show", "show_id", "speaker_id", "status", "start_ms", "end_ms", "confidence"),
        _partial_index(
            "ix_segments_voice", "voice_id", "status", "duration_ms", "show_id", where="voice_id IS NOT NULL"
        ),
        _partial_index("ix_segments_evidence", "evidence_row", where="evidence_row IS NOT NULL"),
        _partial_index("ix_segments_review", "review_id", where="review_id IS NOT NULL"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"))
    start_ms: Mapped[int]
    end_ms: Mapped[int]
    duration_ms: Mapped[int]
    gender: Mapped[str | None]
    voice: Mapped[int | None]
    """The voice's number within the show."""
    voice_id: Mapped[int | None]
    """The voice across the archive; a `Voice` has this id once it recurs."""
    position: Mapped[int | None]
    """Its place in the show's description. None when only a review made it."""
    evidence_row: Mapped[int | None]

    speaker_id: Mapped[int | None] = mapped_column(ForeignKey("speakers.id"))
    """None exactly when the status is `unknown`."""
    status: Mapped[SegmentStatus] = mapped_column(Text, default="unknown")
    confidence: Mapped[float] = mapped_column(default=0.0)
    """1 when confirmed, 0 when unknown."""
    scores: Mapped[dict[str, float]] = mapped_column(JSON, default=dict)
    review_id: Mapped[int | None] = mapped_column(ForeignKey("reviews.id", ondelete="SET NULL"))
    rejected: Mapped[list[int]] = mapped_column(JSON, default=list)
    """Speakers that reviews say this is not."""

    # Copied from the show, for the indexes.
    channel_id: Mapped[int | None]
    recency: Mapped[int]
    aired_at: Mapped[datetime | None]
    """When this segment began on air."""

    show: Mapped[Show] = relationship()
    speaker: Mapped[Speaker | None] = relationship()
    review: Mapped[Review | None] = relationship()
    quotes: Mapped[list[Quote]] = relationship(
        primaryjoin="Segment.id == foreign(Quote.segment_id)", order_by=Quote.start_ms, viewonly=True
    )

    @property
    def counted_speaker(self) -> Speaker | None:
        """A suggestion is not a name yet."""
        return self.speaker if self.status in COUNTED else None

    @property
    def words(self) -> str:
        return " ".join(quote.text for quote in self.quotes)

    @property
    def words_are_checked(self) -> bool:
        return bool(self.quotes) and all(quote.is_checked for quote in self.quotes)


class FormerSegment(Base):
    """An id that re-analysis or a review retired, and the time that it stood for."""

    __tablename__ = "former_segments"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), index=True)
    start_ms: Mapped[int]
    end_ms: Mapped[int]


class Tally(Base):
    """One speaker's totals in one show. All but `suggested_count` are of named and confirmed segments."""

    __tablename__ = "tallies"
    __table_args__ = (
        Index("ix_tallies_speaker", "speaker_id", "segment_count", "speech_ms", "suggested_count", "recency"),
    )

    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), primary_key=True)
    speaker_id: Mapped[int] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"), primary_key=True)
    segment_count: Mapped[int]
    speech_ms: Mapped[int]
    suggested_count: Mapped[int]
    recency: Mapped[int]

    speaker: Mapped[Speaker] = relationship()
