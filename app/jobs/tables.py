from datetime import datetime
from enum import IntEnum
from typing import Any, Literal

from sqlalchemy import JSON, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base, now
from celebvoices.base.messages import Message

JobStatus = Literal["queued", "running", "done", "failed", "cancelled"]
ACTIVE: tuple[JobStatus, ...] = ("queued", "running")

_ABANDONED = ("not_needed", "called_off")


class Priority(IntEnum):
    """Within a queue the lowest number goes first, and then the oldest job."""

    URGENT = 10
    NORMAL = 20
    BACKLOG = 30
    MAINTENANCE = 40


class Job(Base):
    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "status", "queue", "priority", "id"),
        Index(None, "status", "id"),
        Index(None, "kind", "subject_id", "status"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    subject_id: Mapped[int]
    payload: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    label: Mapped[str] = mapped_column(default="")
    queue: Mapped[str]
    priority: Mapped[int]
    status: Mapped[JobStatus] = mapped_column(Text, default="queued")
    attempt: Mapped[int] = mapped_column(default=0)
    """Rises with every claim. Only the worker that holds the current number may write."""
    failures: Mapped[int] = mapped_column(default=0)
    progress: Mapped[float] = mapped_column(default=0.0)
    cause: Mapped[Message | None]
    """Why it failed, or what it is waiting for."""
    worker: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    due_at: Mapped[datetime] = mapped_column(default=now)
    started_at: Mapped[datetime | None]
    lease_until: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]

    @property
    def is_unfinished(self) -> bool:
        """It has ended, and its work is still wanted."""
        return self.status in ("failed", "cancelled") and not (self.cause and self.cause.code in _ABANDONED)

    @property
    def interrupted(self) -> bool:
        return self.status == "running" and self.lease_until is not None and self.lease_until < now()


class Schedule(Base):
    """When a piece of periodic work is next due, so that one worker of many does it."""

    __tablename__ = "schedules"

    name: Mapped[str] = mapped_column(primary_key=True)
    due_at: Mapped[datetime]


class Heartbeat(Base):
    """When a worker last served a queue."""

    __tablename__ = "heartbeats"

    worker: Mapped[str] = mapped_column(primary_key=True)
    queue: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[datetime]


NOT_NEEDED = Message("not_needed")
