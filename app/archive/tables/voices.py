from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base


class Voice(Base):
    """A voice that is heard without a name in two or more shows. Its totals are of unknown segments."""

    __tablename__ = "voices"
    __table_args__ = (Index("ix_voices_ranking", "speech_ms", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    speech_ms: Mapped[int]
    segment_count: Mapped[int]
    show_count: Mapped[int]
