import os
from datetime import datetime
from pathlib import Path

from sqlalchemy import LargeBinary
from sqlalchemy.orm import Mapped, mapped_column

from app.core.database import Base


class SeenFile(Base):
    """A file of an imported or watched folder, so that it is read once and a deleted show stays deleted."""

    __tablename__ = "seen_files"

    id: Mapped[int] = mapped_column(primary_key=True)
    path: Mapped[bytes] = mapped_column(LargeBinary, unique=True)
    """As the file system spells it, which need not be UTF-8."""
    stamp: Mapped[str]
    """Its size and modification time when last seen."""
    settling_since: Mapped[datetime | None]
    """When the watcher first saw this stamp; None once the file has been passed on."""

    missing_since: Mapped[datetime | None]

    # As it was when last read.
    read_stamp: Mapped[str | None]
    sha256: Mapped[str | None] = mapped_column(index=True)
    spots_sha256: Mapped[str | None]
    """Of spots all through it, which stay the same when a recorder adds to the file."""
    filled_bytes: Mapped[int | None]
    """How far those spots reach: its size without the zeros at its end, which a recorder has yet to fill."""
    sound_sha256: Mapped[str | None] = mapped_column(index=True)
    """Of its audio packets, which stay the same when it is retagged."""

    @property
    def location(self) -> Path:
        return Path(os.fsdecode(self.path))
