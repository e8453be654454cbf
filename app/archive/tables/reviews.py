from datetime import datetime

from sqlalchemy import JSON, ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.archive.tables.speakers import Speaker
from app.core.database import Base, now


def _speaker() -> Mapped[int | None]:
    return mapped_column(ForeignKey("speakers.id", ondelete="SET NULL"), index=True)


class Review(Base):
    """A person's word on a stretch of a show. A later word replaces it, and undoing that brings it back."""

    __tablename__ = "reviews"
    __table_args__ = (Index("ix_reviews_reviewer", "reviewer", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), index=True)
    start_ms: Mapped[int]
    end_ms: Mapped[int]
    heard_start_ms: Mapped[int]
    heard_end_ms: Mapped[int]
    """The segment's times before any trimming."""
    added: Mapped[bool] = mapped_column(default=False)
    """A missed turn, or a rejected part of one. The analysis had no such turn, so it has no description."""
    overlaps: Mapped[bool] = mapped_column(default=False)
    """An added turn that was spoken over others, who keep their time."""

    speaker_id: Mapped[int | None] = _speaker()
    """Who speaks. None for a rejection, and once the speaker is deleted."""
    is_rejection: Mapped[bool] = mapped_column(default=False, server_default=false())
    rejected_speaker_id: Mapped[int | None] = _speaker()
    reviewer: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    replaced_by_id: Mapped[int | None] = mapped_column(
        ForeignKey("reviews.id", ondelete="SET NULL"), index=True
    )

    # What the segment said until then: for undoing, and for measuring precision.
    prior_speaker_id: Mapped[int | None] = _speaker()
    prior_status: Mapped[str] = mapped_column(default="unknown")
    prior_confidence: Mapped[float] = mapped_column(default=0.0)
    prior_scores: Mapped[dict[str, float]] = mapped_column(JSON, default=dict)

    speaker: Mapped[Speaker | None] = relationship(foreign_keys=speaker_id, viewonly=True)
    rejected_speaker: Mapped[Speaker | None] = relationship(foreign_keys=rejected_speaker_id, viewonly=True)
