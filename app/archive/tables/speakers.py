from datetime import date, datetime
from typing import Literal

from sqlalchemy import JSON, ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.core.database import Base, now
from celebvoices.base.messages import Message
lazy from celebvoices.voices.description import METHOD

SampleStatus = Literal["queued", "ready", "failed"]


class Speaker(Base):
    __tablename__ = "speakers"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    search_name: Mapped[str] = mapped_column(index=True)
    """The name without case or accents."""
    role: Mapped[str | None]
    photo: Mapped[str | None]
    """A file in the data folder."""
    created_at: Mapped[datetime] = mapped_column(default=now)

    model_file: Mapped[str | None]
    model_is_stale: Mapped[bool] = mapped_column(default=False)
    """The ready samples have changed since the voice model was built."""

    # Named and confirmed segments, summed from the tallies.
    segment_count: Mapped[int] = mapped_column(default=0)
    speech_ms: Mapped[int] = mapped_column(default=0)
    show_count: Mapped[int] = mapped_column(default=0)
    last_heard_at: Mapped[datetime | None]
    suggested_count: Mapped[int] = mapped_column(default=0)

    samples: Mapped[list[Sample]] = relationship(
        back_populates="speaker",
        foreign_keys="Sample.speaker_id",
        order_by="Sample.id",
        cascade="all, delete",
    )
    memberships: Mapped[list[Membership]] = relationship(
        order_by="Membership.first_day.nulls_first()", cascade="all, delete-orphan"
    )

    @property
    def photo_url(self) -> str | None:
        """It changes with the photo, so browsers can keep it."""
        return self.photo and f"/api/v1/speakers/{self.id}/photo?v={self.photo[-12:-4]}"


class Sample(Base):
    __tablename__ = "samples"

    id: Mapped[int] = mapped_column(primary_key=True)
    speaker_id: Mapped[int] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"), index=True)
    filename: Mapped[str]
    file: Mapped[str]
    """The sample's own copy of its audio, in the data folder."""
    sha256: Mapped[str | None]
    status: Mapped[SampleStatus] = mapped_column(Text, default="queued", index=True)
    error: Mapped[Message | None]
    """Why it failed; of a ready one, why it keeps an earlier method's description."""
    created_at: Mapped[datetime] = mapped_column(default=now)

    # Where it was cut from, if from a show.
    show_id: Mapped[int | None] = mapped_column(ForeignKey("shows.id", ondelete="SET NULL"), index=True)
    start_ms: Mapped[int | None]
    end_ms: Mapped[int | None]

    description_file: Mapped[str | None]
    method: Mapped[int] = mapped_column(default=lambda: METHOD, server_default="1", index=True)
    speech_ms: Mapped[int | None]
    dropped: Mapped[list[list[int]]] = mapped_column(JSON, default=list)
    """[start_ms, end_ms] of other voices, which were left out."""
    unlike_own: Mapped[bool] = mapped_column(default=False)
    like_speaker_id: Mapped[int | None] = mapped_column(ForeignKey("speakers.id", ondelete="SET NULL"))

    speaker: Mapped[Speaker] = relationship(back_populates="samples", foreign_keys=speaker_id)
    like_speaker: Mapped[Speaker | None] = relationship(foreign_keys=like_speaker_id)

    @property
    def notes(self) -> list[Message]:
        notes = []
        if dropped_ms := sum(end - start for start, end in self.dropped):
            notes.append(Message("voices_left_out", seconds=dropped_ms / 1000))
        if self.unlike_own:
            notes.append(Message("unlike_own"))
        if self.like_speaker:
            notes.append(Message("like_other", name=self.like_speaker.name))
        return notes


class Group(Base):
    """A party, a government, a club: whatever speaking time is summed by."""

    __tablename__ = "groups"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    search_name: Mapped[str]


class Membership(Base):
    """A speaker's time in a group. Both days count, None is an open end, and a speaker's never overlap."""

    __tablename__ = "memberships"

    id: Mapped[int] = mapped_column(primary_key=True)
    speaker_id: Mapped[int] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"), index=True)
    group_id: Mapped[int] = mapped_column(ForeignKey("groups.id", ondelete="CASCADE"), index=True)
    first_day: Mapped[date | None]
    last_day: Mapped[date | None]

    group: Mapped[Group] = relationship(lazy="joined", innerjoin=True)
