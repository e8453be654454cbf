"""The watched folder: a file is imported once it has stopped changing."""

import os
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from sqlalchemy import select

from app.database import now, transaction
from app.errors import Conflict
from app.imports.conventions import Conventions
from app.imports.folders import files_in, is_recording, name_of, stamp_of
from app.imports.models import SeenFile
from app.jobs import Priority, Run, enqueue, handler, periodic
from app.records import batches
from app.settings import get_settings
from app.shows.channels import list_channels
lazy from app.imports.service import Recording, import_recording

_BACKLOG_AGE_SECONDS = 2 * 86400


def _is_old(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _BACKLOG_AGE_SECONDS


@periodic(5)
def watch_folder() -> None:
    settings = get_settings()
    if settings.watch_folder is None:
        return
    # By our own clock: a file server's may be wrong, and a copy may carry an old modification time.
    settled_by = now() - timedelta(seconds=settings.watch_settle_seconds)
    for paths in batches(files_in(settings.watch_folder), 500):
        stamps = {}
        for path in paths:
            with suppress(FileNotFoundError):
                stamps[os.fsencode(path)] = path, stamp_of(path), _is_old(path)
        with transaction() as session:
            known = {
                seen.path: seen for seen in session.scalars(select(SeenFile).where(SeenFile.path.in_(stamps)))
            }
            for key, (path, stamp, old) in stamps.items():
                seen = known.get(key) or SeenFile(path=key)
                if seen.stamp != stamp:
                    seen.stamp, seen.settling_since = stamp, now()
                    session.add(seen)
                elif seen.settling_since and seen.settling_since <= settled_by:
                    seen.settling_since = None
                    priority = Priority.BACKLOG if old else Priority.NORMAL
                    enqueue(session, "import", seen.id, priority=priority, label=name_of(path))


@handler("import", queue="analysis", title="Import a watched file", retry_seconds=(60, 600))
def import_watched_file(run: Run) -> None:
    with transaction() as session:
        seen = session.get_one(SeenFile, run.subject_id)
        conventions = Conventions(get_settings().time_zone, list_channels(session))
    path = seen.location
    if not path.exists():
        raise Conflict(f"{name_of(path)} was removed from the watched folder before it could be read.")
    # One that has changed since comes round again when it settles.
    if stamp_of(path) == seen.stamp and not seen.settling_since and is_recording(path):
        recording = Recording(path, conventions.read_name(name_of(path)))
        import_recording(recording, backlog=_is_old(path), progress=lambda size_bytes: run.progress())
