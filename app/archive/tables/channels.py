from typing import Literal

from sqlalchemy import JSON, ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base

ChannelWords = Literal["all", "enrolled", "off"]


class Channel(Base):
    """No two share a name or an alias, whatever its case."""

    __tablename__ = "channels"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    aliases: Mapped[list[str]] = mapped_column(JSON, default=list)
    time_zone: Mapped[str | None]
    """In which its air times are read, unless they come with a zone."""
    words: Mapped[ChannelWords] = mapped_column(Text, default="all", server_default="all")
    """Whose speech is transcribed."""
    merging_into_id: Mapped[int | None] = mapped_column(ForeignKey("channels.id", ondelete="SET NULL"))
    """Set while a worker moves its shows there."""

    def __str__(self) -> str:
        return self.name

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]
