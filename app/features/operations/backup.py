"""A backup is one tar file: the data folder's files, and last the database as they knew it."""

import os
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import exists, select

from app.archive.events import ArchiveRestored
from app.archive.tables.archive import lock_archive
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.audit import audit
from app.core.database import get_database, now, transaction
from app.core.disk import require_space
from app.core.errors import Conflict, Invalid
from app.core.events import announce
from app.core.migrate import migrate
from app.core.settings import get_settings
from app.features.operations.snapshots import freeze, load_snapshot, save_snapshot
from app.web.tables import User

DATABASE = "celebvoices.db"
LINKS = "links"
RECORDS = ("descriptions", LINKS, "matrices", "models", "photos", "samples")
MEDIA = ("shows", "playback")
CHANGED_IN_PLACE = "matrices"


def files_in(*folders: str) -> Iterator[str]:
    """The names, from the data folder, of the files in these of its folders."""
    data = get_settings().data
    for folder in folders:
        for parent, _, names in os.walk(data / folder):
            yield from (Path(parent, name).relative_to(data).as_posix() for name in names)


def _pin(name: str, staging: Path) -> Path:
    """Keep a file as it is now, even if the service deletes it before its turn in the backup."""
    source, pinned = get_settings().data / name, staging / name
    pinned.parent.mkdir(parents=True, exist_ok=True)
    if name.startswith((CHANGED_IN_PLACE, LINKS)):
        return Path(shutil.copy(source, pinned, follow_symlinks=False))
    try:
        pinned.hardlink_to(source)
    except OSError:  # Not every file system has links.
        return source
    return pinned


def back_up(target: Path, media: bool = True) -> Path:
    """Write a backup while the service runs. In a folder, the file is named by the time."""
    if target.is_dir():
        target /= f"celebvoices-{now():%Y%m%d-%H%M%S}.tar"
    if target.exists():
        raise Conflict(f"{target} exists already. Choose another name.")
    if not get_settings().database_url and not (get_settings().data / DATABASE).exists():
        raise Conflict(f"There is no archive in {get_settings().data}. Set CELEBVOICES_DATA.")
    migrate()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.partial")
    partial.touch(0o600)
    try:
        with TemporaryDirectory(prefix="backup-", dir=get_settings().folder("tmp")) as staging:
            _write(partial, Path(staging), RECORDS + MEDIA if media else RECORDS)
        return partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _write(path: Path, staging: Path, folders: tuple[str, ...]) -> None:
    with get_database().connect() as frozen:
        with transaction() as session:
            lock_archive(session)
            freeze(frozen)
            files = {name: _pin(name, staging) for name in files_in(*folders)}
        save_snapshot(frozen, staging / DATABASE)
    with path.open("wb") as file:
        with tarfile.open(fileobj=file, mode="w") as tar:
            for name, source in files.items():
                with suppress(FileNotFoundError):  # Its row was deleted just before the snapshot.
                    tar.add(source, name)
            tar.add(staging / DATABASE, DATABASE)
        file.flush()
        os.fsync(file.fileno())


def _belongs(member: tarfile.TarInfo) -> bool:
    """Nothing may land outside the data folder, by its name or through a link."""
    folder, *rest = member.name.split("/")
    if folder == LINKS:
        return member.issym() and len(rest) == 1 and rest[0] not in ("", ".", "..")
    return member.isfile() and ".." not in rest and folder in (*RECORDS, *MEDIA, DATABASE)


def _unpack(source: Path, staging: Path) -> list[str]:
    names = []
    with tarfile.open(source) as tar:
        for member in tar:
            if not _belongs(member):
                raise tarfile.ReadError(f"it holds {member.name}")
            (staging / member.name).parent.mkdir(parents=True, exist_ok=True)
            if member.issym():
                (staging / member.name).symlink_to(member.linkname)
            else:
                tar.makefile(member, str(staging / member.name))
            names.append(member.name)
    if DATABASE not in names:
        raise tarfile.ReadError("it ends before its database")
    return [name for name in names if name != DATABASE]


def restore(source: Path, *key_files: Path) -> list[str]:
    """Fill an empty archive from a backup, whichever kind of database either has.

    Returns what the user should know.
    """
    settings = get_settings()
    migrate()
    with transaction() as session:
        used = exists().select_from(Show) | exists().select_from(Speaker) | exists().where(~User.is_owner)
        if session.scalar(select(used)):
            raise Conflict(
                f"The archive in {settings.data} is not empty, and a restore overwrites nothing. "
                "Point CELEBVOICES_DATA, and CELEBVOICES_DATABASE_URL if it is set, at new ones."
            )
    require_space(source.stat().st_size)
    with TemporaryDirectory(prefix="restore-", dir=settings.folder("tmp")) as folder:
        staging = Path(folder)
        try:
            names = _unpack(source, staging)
        except (tarfile.TarError, EOFError) as error:
            reason = str(error).splitlines()[0].rstrip(":")
            raise Invalid(f"{source} is not a whole backup ({reason}). Nothing was restored.") from error
        for name in names:
            (settings.data / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(staging / name, settings.data / name)
        load_snapshot(staging / DATABASE)
    with transaction() as session:
        audit(session, "archive.restore", detail=source.name)
        return announce(session, ArchiveRestored(key_files))
