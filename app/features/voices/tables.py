from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, Text
from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base, now
from celebvoices.base.messages import Message


class VoiceSearch(Base):
    """A clip on its way to a worker, and then what was found. Kept for a day."""

    __tablename__ = "voice_searches"

    id: Mapped[int] = mapped_column(primary_key=True)
    filename: Mapped[str]
    file: Mapped[str]
    status: Mapped[Literal["queued", "ready", "failed"]] = mapped_column(Text, default="queued")
    error: Mapped[Message | None]
    speakers: Mapped[list[Any]] = mapped_column(JSON, default=list)
    """[speaker id, status, confidence]"""
    hits: Mapped[list[Any]] = mapped_column(JSON, default=list)
    """[segment id, cosine], the closest first."""
    created_at: Mapped[datetime] = mapped_column(default=now)
