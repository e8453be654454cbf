from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base, now
from celebvoices.base.messages import Message


class AuditEvent(Base):
    """Holds names rather than references, so that it outlasts what it speaks of."""

    __tablename__ = "audit_events"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    subject_id: Mapped[int | None]
    detail: Mapped[Message]
    search_text: Mapped[str] = mapped_column(default="", server_default="")
    """The detail's values, without case or accents."""
