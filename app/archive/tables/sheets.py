from datetime import date, datetime

from sqlalchemy import ForeignKey, LargeBinary, false
from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base

STALE = 0
"""The revision of a sheet that a migration left to be written again."""


class SheetColumns:
    """All that a report needs of one show, packed as `app.archive.counting.packing` lays out."""

    title: Mapped[str]
    aired_at: Mapped[datetime | None]
    aired_on: Mapped[date | None]
    """The day of a date-only show. A report frozen without it goes by `aired_at` in its zone."""
    date_only: Mapped[bool] = mapped_column(default=False, server_default=false())
    totals: Mapped[bytes] = mapped_column(LargeBinary)
    segments: Mapped[bytes] = mapped_column(LargeBinary)


class Sheet(SheetColumns, Base):
    """A deleted show leaves an empty sheet, from which every process learns that it is gone."""

    __tablename__ = "sheets"

    show_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    revision: Mapped[int] = mapped_column(index=True)
    """Rises with each commit that writes sheets."""
    channel_id: Mapped[int | None]
    suggestions: Mapped[int]
    duration_ms: Mapped[int]


class Ceded(Base):
    """A speaker's time in a show that is left off its sheet, since another recording of it decides."""

    __tablename__ = "ceded_times"

    show_id: Mapped[int] = mapped_column(primary_key=True)
    speaker_id: Mapped[int] = mapped_column(
        ForeignKey("speakers.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    speech_ms: Mapped[int]
