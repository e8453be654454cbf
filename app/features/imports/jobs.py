"""The watched folder: a file is imported once it has stopped changing."""

import os
import time
from datetime import timedelta
from functools import lru_cache
from pathlib import Path

from sqlalchemy import delete, select, update

from app.archive.listings.conventions import Conventions
from app.core.database import now, transaction
from app.core.errors import Conflict
from app.core.folders import entries_of, is_recording, name_of, stamp_of
from app.core.records import batches
from app.core.settings import get_settings
from app.features.imports.tables import SeenFile
from app.features.imports.watching import Watcher
from app.jobs import Priority, Run, enqueue, handler, periodic
from app.pipeline.queues import ANALYSIS
from celebvoices.base.messages import Message
lazy from app.features.imports.service import FoundFile, import_recording

_BACKLOG_AGE_SECONDS = 2 * 86400


REMEMBERED = timedelta(days=30)


def _is_old(stamp: str) -> bool:
    return time.time() - int(stamp.split()[1]) / 1e9 > _BACKLOG_AGE_SECONDS


@lru_cache(maxsize=1)
def _watcher(root: Path) -> Watcher:
    return Watcher(root)


@periodic(5)
def watch_folder() -> None:
    settings = get_settings()
    if settings.watch_folder is None:
        return
    watcher = _watcher(settings.watch_folder)
    # By our own clock: a file server's may be wrong, and a copy may carry an old modification time.
    settled_by = now() - timedelta(seconds=settings.watch_settle_seconds)
    for found in batches(watcher.look(), 500):
        stamps = {os.fsencode(path): (path, stamp) for path, stamp in found}
        with transaction() as session:
            known = {
                seen.path: seen for seen in session.scalars(select(SeenFile).where(SeenFile.path.in_(stamps)))
            }
            for key, (path, stamp) in stamps.items():
                seen = known.get(key) or SeenFile(path=key)
                if seen.stamp != stamp:
                    seen.stamp, seen.settling_since = stamp, now()
                    session.add(seen)
                elif seen.settling_since and seen.settling_since <= settled_by:
                    seen.settling_since = None
                    priority = Priority.BACKLOG if _is_old(stamp) else Priority.NORMAL
                    enqueue(session, "import", seen.id, priority=priority, label=name_of(path))
                if seen.settling_since:
                    watcher.keep_looking_at(path)


@periodic(24 * 3600)
def forget_missing_files() -> None:
    """An empty watched folder may be a disk that is not mounted, so nothing in it is taken for gone."""
    root = get_settings().watch_folder
    unmounted = root if root and not any(entries_of(root)) else None
    with transaction() as session:
        records = session.execute(select(SeenFile.id, SeenFile.path, SeenFile.missing_since)).all()
    changes = []
    for seen_id, name, missing_since in records:
        path = Path(os.fsdecode(name))
        is_missing = not path.exists() and not (unmounted and path.is_relative_to(unmounted))
        if is_missing != (missing_since is not None):
            changes.append({"id": seen_id, "missing_since": now() if is_missing else None})
    with transaction() as session:
        if changes:
            session.execute(update(SeenFile), changes)
        session.execute(delete(SeenFile).where(SeenFile.missing_since < now() - REMEMBERED))


@handler("import", queue=ANALYSIS, title="Import a watched file", subject=SeenFile, retry_seconds=(60, 600))
def import_watched_file(run: Run) -> None:
    with transaction() as session:
        seen = session.get_one(SeenFile, run.subject_id)
        conventions = Conventions.of_archive(session, None, get_settings().time_zone)
    path = seen.location
    if not path.exists():
        raise Conflict(Message("watched_file_gone", filename=name_of(path)))
    # One that has changed since comes round again when it settles.
    if stamp_of(path) == seen.stamp and not seen.settling_since and is_recording(path):
        recording = FoundFile(path, conventions.read_name(name_of(path)))
        import_recording(recording, backlog=_is_old(seen.stamp), progress=lambda size_bytes: run.progress())
