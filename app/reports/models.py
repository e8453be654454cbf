from datetime import date, datetime
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import JSON, ForeignKey, LargeBinary, false
from sqlalchemy.orm import Mapped, mapped_column

from app.database import Base, now

STALE = 0
"""The revision of a sheet that a migration left to be written again."""


class SheetColumns:
    """All that a report needs of one show, packed as `app.reports.pieces` lays out."""

    title: Mapped[str]
    channel: Mapped[str | None]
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


class FrozenReport(Base):
    """It refers to no show, speaker or group, so nothing that happens to those can change it."""

    __tablename__ = "frozen_reports"

    id: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    created_by: Mapped[str]
    selection: Mapped[dict[str, Any]] = mapped_column(JSON)
    confirmed_ms: Mapped[int] = mapped_column(default=0)
    automatic_ms: Mapped[int] = mapped_column(default=0)
    rule: Mapped[str] = mapped_column(server_default="")
    """How its time was counted, in the words of the release that froze it."""
    roster: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    coverage: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)

    @property
    def query(self) -> str:
        """What opens it, broken down as it was when frozen."""
        return urlencode({"frozen": self.id, "by": self.selection.get("by", [])}, doseq=True)


class FrozenSheet(SheetColumns, Base):
    __tablename__ = "frozen_sheets"

    report_id: Mapped[int] = mapped_column(
        ForeignKey("frozen_reports.id", ondelete="CASCADE"), primary_key=True
    )
    show_id: Mapped[int] = mapped_column(primary_key=True)
