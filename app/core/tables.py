from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base, now


class AuditEvent(Base):
    """Holds names rather than references, so that it outlasts what it speaks of."""

    __tablename__ = "audit_events"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    subject_id: Mapped[int | None]
    detail: Mapped[str]
