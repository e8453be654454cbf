"""Playback copies. A file's presence is its state; repeats share it, since it is named by content."""

import time
from pathlib import Path

import anyio
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.tables.shows import Show
from app.core.database import transaction
from app.core.errors import Conflict, Gone, NotFound
from app.core.settings import get_settings
from app.core.storage import stored
from app.jobs import Job, Priority, enqueue
from app.jobs.sweeper import live_workers
from app.pipeline.playback import JOB
from celebvoices.base.messages import Message


class NotReady(Conflict):
    """The copy is still to come. `soon` tells whether a worker is there to make it now."""

    code = "not_ready"

    def __init__(self, message: Message, *, soon: bool = False) -> None:
        super().__init__(message, headers={"Retry-After": "4"})
        self.soon = soon


def folder_of(sha256: str) -> Path:
    """Holds all that is derived from a recording for playing it."""
    return get_settings().data / "playback" / sha256


def copy_path(show: Show) -> Path | None:
    """Where the copy with the analysed track is or will be; None before the analysis and after retention."""
    if show.analysis is None or show.media_expired_at:
        return None
    return folder_of(show.sha256) / f"track-{show.analysis.track}.mp4"


def request_copy(session: Session, show: Show) -> None:
    """Queue the copy, unless it exists. It follows the analysis, which it would otherwise slow down."""
    if (path := copy_path(show)) and not path.exists():
        priority = Priority.BACKLOG if show.backlog else Priority.NORMAL
        enqueue(session, JOB, show.id, priority=priority, label=show.title)


def playback_file(show_id: int) -> Path:
    """A show's copy, or why there is none. One that is awaited goes to the head of the queue.

    This may write in a transaction of its own, so call it before writing in yours.
    """
    with transaction() as session:
        show = session.get(Show, show_id)
        if show is None:
            raise NotFound(Message("show_gone", show_id=show_id))
        if (path := copy_path(show)) and path.exists():
            return path
        _check_possible(show)
        refusal = _hurry(session, show)
    raise refusal


def _check_possible(show: Show) -> None:
    if show.media_expired_at:
        raise Gone(Message("nothing_to_play"))
    if show.analysis is None and show.status == "failed":
        raise Conflict(Message("failed_before_playing", cause=show.error))
    if show.analysis is None:
        raise NotReady(Message("not_analysed_yet"))
    if not stored(show.source).exists():
        raise Gone(Message("original_missing", filename=show.filename))


def _hurry(session: Session, show: Show) -> Conflict:
    job = session.scalar(select(Job).filter_by(kind=JOB, subject_id=show.id).order_by(Job.id.desc()).limit(1))
    if job and job.status in ("failed", "cancelled"):
        return Conflict(Message("copy_failed", cause=job.cause))
    if job and job.status == "running":
        return NotReady(Message("copy_under_way", progress=job.progress), soon=True)
    if not job or job.status == "done" or job.priority >= Priority.NORMAL:
        enqueue(session, JOB, show.id, priority=Priority.URGENT, label=show.title)
    soon = any(worker.queue == "playback" for worker in live_workers(session))
    return NotReady(Message("copy_waiting"), soon=soon)


WAIT_SECONDS = 25


async def await_copy(show_id: int) -> Path:
    """The playback copy, waited for a while: results are published before it is made."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return await anyio.to_thread.run_sync(playback_file, show_id)
        except NotReady as error:
            if not error.soon or time.monotonic() > deadline:
                raise
        await anyio.sleep(0.25)
