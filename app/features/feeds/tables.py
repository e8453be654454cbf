from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.archive.tables.speakers import Speaker
from app.archive.tables.words import SavedSearch
from app.core.database import Base, now
from app.web.tables import User

type Subject = Speaker | SavedSearch


class Feed(Base):
    """A token that reads one speaker's or saved search's feed, while its maker has an account."""

    __tablename__ = "feeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    speaker_id: Mapped[int | None] = mapped_column(ForeignKey("speakers.id", ondelete="CASCADE"), index=True)
    search_id: Mapped[int | None] = mapped_column(
        ForeignKey("saved_searches.id", ondelete="CASCADE"), index=True
    )
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    token_hash: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=now)

    speaker: Mapped[Speaker | None] = relationship()
    search: Mapped[SavedSearch | None] = relationship()
    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)

    @property
    def subject(self) -> Subject:
        subject = self.speaker or self.search
        assert subject
        return subject

    @property
    def created_by(self) -> str:
        return self.user.name
