from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.archive.tables.sheets import SheetColumns
from app.core.database import Base, now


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
    channel: Mapped[str | None]
