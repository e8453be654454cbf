from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.archive.tables.shows import Show
from app.core.database import Base, now


class Share(Base):
    """A link to one stretch of a show. It holds times, not a segment, so re-analysis cannot widen it."""

    __tablename__ = "shares"

    id: Mapped[int] = mapped_column(primary_key=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), index=True)
    start_ms: Mapped[int]
    end_ms: Mapped[int]
    words_start_ms: Mapped[int | None]
    words_end_ms: Mapped[int | None]
    """The words that it shows. A link from before there were words shows none."""
    burns_subtitles: Mapped[bool] = mapped_column(default=False, server_default=false())
    title: Mapped[str]
    follows_reviews: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Nobody typed its title, so it names whoever is now known to speak there."""
    created_by: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]

    show: Mapped[Show] = relationship()

    @property
    def status(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "active" if now() < self.expires_at else "expired"

    @property
    def start(self) -> float:
        return self.start_ms / 1000

    @property
    def end(self) -> float:
        return self.end_ms / 1000
