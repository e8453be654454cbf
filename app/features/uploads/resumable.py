"""Uploads that outlast a broken connection or a restart. Each is a folder, and needs no table."""

import hashlib
import os
import secrets
import shutil
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from app.archive.shows.schemas import ShowDetails
from app.core.disk import require_space
from app.core.errors import Conflict, NotFound, TooLarge
from app.core.settings import get_settings
from app.web.receiving import check_size

VERSION = "1.0.0"
"""Of the tus protocol."""
KEPT_SECONDS = 7 * 86400
_GONE = "This upload has expired or was cancelled. Start it again."

# By upload, the hash of its first so many bytes, to spare reading the file back when it is complete.
_hashes: dict[str, tuple[int, hashlib._Hash]] = {}


class Announcement(BaseModel):
    """What the client said when it began."""

    user_id: int
    size_bytes: int
    metadata: str
    filename: str
    details: ShowDetails


@dataclass(frozen=True)
class Resumable:
    folder: Path
    announced: Announcement

    @classmethod
    def begin(cls, announced: Announcement) -> Resumable:
        check_size(announced.size_bytes)
        require_space(announced.size_bytes)
        upload = cls(get_settings().folder("tmp", "resumable", secrets.token_hex(16)), announced)
        upload.data.touch()
        (upload.folder / "announced.json").write_text(announced.model_dump_json())
        return upload

    @classmethod
    def find(cls, key: str, user_id: int) -> Resumable:
        folder = get_settings().folder("tmp", "resumable") / key
        try:
            announced = Announcement.model_validate_json((folder / "announced.json").read_bytes())
        except FileNotFoundError:
            raise NotFound(_GONE) from None
        if announced.user_id != user_id:
            raise NotFound(_GONE)
        return cls(folder, announced)

    @property
    def key(self) -> str:
        return self.folder.name

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def lock(self) -> FileLock:
        """Held for a write at a time, never a request: a dead connection must not shut out its successor."""
        return FileLock(self.folder / "lock")

    @property
    def show_id(self) -> int | None:
        """The show that it became. Kept, for a client that missed the last answer."""
        path = self.folder / "show"
        return int(text) if path.exists() and (text := path.read_text()) else None

    @property
    def is_duplicate(self) -> bool:
        """Whether that show was there before."""
        return (self.folder / "duplicate").exists()

    @property
    def offset(self) -> int:
        try:
            return self.announced.size_bytes if self.show_id else self.data.stat().st_size
        except FileNotFoundError:
            raise NotFound(_GONE) from None

    @property
    def expires_at(self) -> datetime:
        return datetime.fromtimestamp(_last_touched(self.folder) + KEPT_SECONDS, UTC)

    def check_fits(self, offset: int, size_bytes: int) -> None:
        if offset != (stored := self.offset):
            raise Conflict(
                f"The upload stands at byte {stored}, not {offset}. Resume from there.",
                headers={"Upload-Offset": str(stored), "Tus-Resumable": VERSION},
            )
        if offset + size_bytes > self.announced.size_bytes:
            raise TooLarge(
                f"The upload was announced as {self.announced.size_bytes} bytes, and this is more."
            )

    def append(self, offset: int, piece: bytes) -> None:
        with self.lock:
            self.check_fits(offset, len(piece))
            digest = self._digest()
            with self.data.open("ab") as file:
                file.write(piece)
            digest.update(piece)
            _hashes[self.key] = offset + len(piece), digest

    def seal(self) -> str:
        """Make the data durable, and return its SHA-256."""
        with self.data.open("rb") as file:
            os.fsync(file.fileno())
        return self._digest().hexdigest()

    def record_show(self, show_id: int, is_new: bool) -> None:
        if not is_new:
            (self.folder / "duplicate").touch()
        (self.folder / "show").write_text(str(show_id))
        self.data.unlink(missing_ok=True)

    def discard(self) -> None:
        _hashes.pop(self.key, None)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _digest(self) -> hashlib._Hash:
        """The hash of all that is stored, reading back only what this process has not seen."""
        hashed, digest = _hashes.pop(self.key, (0, hashlib.sha256()))
        with self.data.open("rb") as file:
            file.seek(hashed)
            return hashlib.file_digest(file, lambda: digest)


def _last_touched(path: Path) -> float:
    return max(each.stat().st_mtime for each in (path, path / "data") if each.exists())


def discard_abandoned() -> None:
    for folder in get_settings().folder("tmp", "resumable").iterdir():
        if time.time() - _last_touched(folder) > KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
