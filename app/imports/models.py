from datetime import datetime

from sqlalchemy import LargeBinary
from sqlalchemy.orm import Mapped, mapped_column

from app.database import Base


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

    # As it was when last read.
    read_stamp: Mapped[str | None]
    sha256: Mapped[str | None]
    spots_sha256: Mapped[str | None]
    """Of spots all through it, which stay the same when a recorder adds to the file."""
