from datetime import date, datetime
from typing import Literal, TypedDict

from sqlalchemy import JSON, ForeignKey, Index, Text, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.archive.tables.channels import Channel
from app.core.columns import JsonWithMessages
from app.core.database import Base, now
from celebvoices.base.messages import Message
lazy from celebvoices.voices.description import METHOD

ShowStatus = Literal["queued", "analysing", "ready", "failed"]
type Imported = dict[str, str]


class LiveTrack(TypedDict):
    number: int
    label: str


class Analysis(Base):
    """What one model made of one track of a recording. A show and its repeats share it."""

    __tablename__ = "analyses"
    __table_args__ = (Index("ix_analyses_rows", "model", "first_row", "row_count"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    engine: Mapped[str]
    model: Mapped[str]
    method: Mapped[int] = mapped_column(default=lambda: METHOD, server_default="1", index=True)
    regrouped: Mapped[bool] = mapped_column(default=False, server_default=false(), index=True)
    """Its method was applied to an earlier description, for want of the recording."""
    file: Mapped[str]
    """The description, in the data folder."""
    duration_ms: Mapped[int]
    has_video: Mapped[bool]
    track: Mapped[int]
    live_tracks: Mapped[list[LiveTrack]] = mapped_column(JSON, default=list)
    notes: Mapped[list[Message]] = mapped_column(JsonWithMessages, default=list)
    partly_heard: Mapped[bool] = mapped_column(default=False, server_default=false(), index=True)
    """Less was decoded than the recording holds, or should hold. `notes` says why."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    erased: Mapped[list[list[int]] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    """[start_ms, end_ms] of what is never to be described. None where only the description tells."""

    # Its place in the archive's matrices; `neural` only.
    first_row: Mapped[int | None] = mapped_column(index=True)
    row_count: Mapped[int] = mapped_column(default=0)
    first_centre: Mapped[int | None] = mapped_column(index=True)
    centre_count: Mapped[int] = mapped_column(default=0, server_default="0")
    first_voice_id: Mapped[int | None] = mapped_column(index=True)
    """Its centres have the ids from this on, for the groups that they begin."""
    voices: Mapped[list[list[int]]] = mapped_column(JSON, default=list, deferred=True)
    """For each stored centre: [the voice's number in this recording, its id across the archive]."""

    def is_current(self, model: str) -> bool:
        return self.model == model and self.method >= METHOD


class Show(Base):
    __tablename__ = "shows"
    __table_args__ = (
        Index("ix_shows_newest", "recency", "id"),
        Index("ix_shows_channel", "channel_id", "recency", "id"),
        Index("ix_shows_status", "status", "recency", "id"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    search_title: Mapped[str]
    channel_id: Mapped[int | None] = mapped_column(ForeignKey("channels.id"))
    aired_at: Mapped[datetime | None] = mapped_column(index=True)
    date_only: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Only the day is known. `aired_at` is then its midnight, and the show is in no time band."""
    aired_on: Mapped[date | None] = mapped_column(index=True)
    """The day of a `date_only` show, for readers in every zone. None for any other show."""
    zone: Mapped[str | None]
    """The zone that the air time was given in: Europe/Lisbon, or UTC+01:00."""
    recency: Mapped[int]
    """Minus the Unix time of airing, or of arrival when undated: ascending order is newest first."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    backlog: Mapped[bool] = mapped_column(default=False)
    """Came with a bulk import, so today's shows go first."""

    filename: Mapped[str]
    sha256: Mapped[str] = mapped_column(index=True)
    size_bytes: Mapped[int]
    source: Mapped[str]
    """A file in the data folder, or the absolute path of an original that was imported in place."""
    in_place: Mapped[bool] = mapped_column(default=False)
    imported_as: Mapped[Imported | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    """What imports last said of it, which tells a corrected catalogue from an edit made since."""
    media_expired_at: Mapped[datetime | None]
    unusable_media: Mapped[str | None]
    """The stamp of what an upgrade found in the recording's place. It tries again when that changes."""
    track: Mapped[int | None]
    """The audio track that a user chose. The one in use is `analysis.track`."""

    status: Mapped[ShowStatus] = mapped_column(Text, default="queued")
    error: Mapped[Message | None]
    analysis_id: Mapped[int | None] = mapped_column(ForeignKey("analyses.id"), index=True)
    wants_fresh_analysis: Mapped[bool] = mapped_column(default=False)
    """A user asked for it again, so a repeat's analysis will not do."""
    duration_ms: Mapped[int | None]
    ready_at: Mapped[datetime | None]
    """When its first results were published."""
    segment_count: Mapped[int] = mapped_column(default=0)
    needs_matching: Mapped[bool] = mapped_column(default=False, index=True)

    analysis: Mapped[Analysis | None] = relationship()
    channel: Mapped[Channel | None] = relationship(lazy="joined")

    @property
    def channel_name(self) -> str | None:
        return self.channel.name if self.channel else None

    @property
    def has_video(self) -> bool | None:
        return self.analysis.has_video if self.analysis else None

    @property
    def notes(self) -> list[Message]:
        """What a reader of the results should know."""
        notes = list(self.analysis.notes) if self.analysis else []
        if self.media_expired_at:
            notes.append(Message("media_removed"))
        if self.analysis and self.analysis.regrouped:
            notes.append(Message("regrouped"))
        return notes


class StageResult(Base):
    """What made a stage's result for a show. An `Analysis`, which repeats share, names its own."""

    __tablename__ = "stage_results"

    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), primary_key=True)
    stage: Mapped[str] = mapped_column(primary_key=True)
    recipe: Mapped[str]
    """Names every model and setting that shaped it."""
