from datetime import datetime
from typing import Literal

from sqlalchemy import Text
from sqlalchemy.orm import Mapped, Session, mapped_column

from app.core.database import Base, lock
from celebvoices.base.options import EngineName
lazy from celebvoices.voices.description import METHOD

WordsChoice = Literal["on", "off", "ask"]


class Archive(Base):
    """The one row that says how this archive is analysed. Writers of segments take turns by locking it."""

    __tablename__ = "archive"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    engine: Mapped[EngineName | None] = mapped_column(Text)
    model: Mapped[str | None]
    """The tag of the descriptions that can be compared; set by the first worker to describe anything."""
    method: Mapped[int] = mapped_column(default=lambda: METHOD, server_default="1")
    """The latest method to which an upgrade has begun."""
    upgraded_at: Mapped[datetime | None]
    """When the model or method last changed. Earlier reviews judged other confidences."""
    named_confidence: Mapped[float | None]
    """A threshold retuned from the reviews, in place of the setting."""
    version: Mapped[int] = mapped_column(default=0)
    """Rises whenever matching would decide otherwise. Decisions made under an older one are not published."""
    last_voice_id: Mapped[int] = mapped_column(default=0, server_default="0")
    compactions: Mapped[int] = mapped_column(default=0, server_default="0")
    """Rises whenever rows of the matrices move."""
    words: Mapped[WordsChoice] = mapped_column(Text, default="on", server_default="ask")
    """`ask` in an archive from before there were words, until an administrator answers."""


class GalleryChange(Base):
    """A voice model that came, changed or went, and that the archive has yet to be matched against."""

    __tablename__ = "gallery_changes"

    id: Mapped[int] = mapped_column(primary_key=True)
    speaker_id: Mapped[int | None]
    """None when any segment may be affected."""
    former_model_file: Mapped[str | None]
    """The model that it replaced; for one that was erased, the numbers of the rows that it had a say in."""

    @property
    def is_rows(self) -> bool:
        return (self.former_model_file or "").endswith(".npy")


def get_archive(session: Session) -> Archive:
    return session.get(Archive, 1, populate_existing=True) or Archive(
        id=1, version=0, compactions=0, words="on"
    )


def lock_archive(session: Session) -> Archive:
    """Take the turn to change shows, speakers or segments. Read what is to be changed only after this."""
    lock(session, "archive")
    session.add(archive := get_archive(session))
    session.flush()
    return archive


UPGRADE = "celebvoices upgrade"
