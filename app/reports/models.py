from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, LargeBinary, false
from sqlalchemy.orm import Mapped, mapped_column

from app.database import Base, now


class SheetColumns:
    """All that a report needs of one show, packed as `app.reports.pieces` lays out."""

    title: Mapped[str]
    channel: Mapped[str | None]
    aired_at: Mapped[datetime | None]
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
    roster: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    coverage: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)


class FrozenSheet(SheetColumns, Base):
    __tablename__ = "frozen_sheets"

    report_id: Mapped[int] = mapped_column(
        ForeignKey("frozen_reports.id", ondelete="CASCADE"), primary_key=True
    )
    show_id: Mapped[int] = mapped_column(primary_key=True)
