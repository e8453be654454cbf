"""Claims the most urgent job of a queue, keeps its lease while it runs, and records how it ended."""

import logging
import os
import socket
import textwrap
import threading
import time
from contextlib import suppress
from datetime import datetime, timedelta

from sqlalchemy import Select, exists, select, update
from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlalchemy.orm import Session, aliased

from app.core.database import lock, now, transaction
from app.core.disk import DISK_FULL, is_disk_full
from app.core.settings import get_settings
from app.jobs.registry import registry
from app.jobs.run import Run, Stopped, Wait, hold
from app.jobs.service import fail, requeue
from app.jobs.tables import Job
from celebvoices.base.errors import CelebvoicesError, NetworkMissing
from celebvoices.base.messages import Message

log = logging.getLogger(__name__)
RENEW_SECONDS = 1.0
OBSTACLE_SECONDS = 15


def worker_name(pid: int | None = None) -> str:
    return f"{socket.gethostname()}:{pid or os.getpid()}"


def next_job(queue: str) -> Select[int]:
    twin = aliased(Job)
    busy = exists().where(twin.kind == Job.kind, twin.subject_id == Job.subject_id, twin.status == "running")
    due = select(Job.id).filter_by(status="queued", queue=queue).where(Job.due_at <= now(), ~busy)
    return due.order_by(Job.priority, Job.id).limit(1)


def _lease() -> datetime:
    return now() + timedelta(seconds=get_settings().lease_seconds)


def claim(queue: str) -> Run | None:
    with transaction() as session:
        while session.scalar(next_job(queue)):
            lock(session, f"claim {queue}")
            if job := hold(session, session.scalar(next_job(queue)) or 0, status="queued"):
                job.status, job.attempt, job.cause = "running", job.attempt + 1, None
                job.worker, job.started_at, job.lease_until = worker_name(), now(), _lease()
                return Run(job)
    return None


def record_crash(session: Session, job: Job, what: Message) -> None:
    """Give the job another attempt behind those that wait, unless it has had them all."""
    job.failures += 1
    if job.failures >= get_settings().max_attempts:
        fail(session, job, Message("crashed_for_good", cause=what, attempts=job.failures))
    else:
        job.priority += 1
        requeue(session, job, Message("crashed", cause=what))


def _keep_lease(run: Run, finished: threading.Event) -> None:
    while not finished.wait(RENEW_SECONDS):
        stalled = time.monotonic() - run.advanced_at > get_settings().stall_seconds
        try:
            if not run.stopped:
                with transaction() as session:
                    job = run.hold(session)
                    job.lease_until, job.progress = _lease(), run.fraction
                    if stalled:
                        record_crash(session, job, Message("stalled"))
        except Stopped:
            run.stopped = True
        except SQLAlchemyError as error:
            log.warning("The lease of job %d could not be renewed: %s", run.job_id, error)
        if stalled:
            # A thread cannot be interrupted; the supervisor starts a fresh process.
            log.error("Job %d stopped advancing, so this worker restarts", run.job_id)
            os._exit(1)


def _pause_queue(session: Session, job: Job, cause: Message) -> None:
    """What stops this job would stop every one of its kind, so they all wait."""
    requeue(session, job, cause, OBSTACLE_SECONDS)
    others = update(Job).filter_by(kind=job.kind, status="queued").where(Job.due_at < job.due_at)
    session.execute(others.values(due_at=job.due_at, cause=cause))


def _record_error(session: Session, job: Job, error: Exception) -> None:
    if isinstance(error, Wait):
        requeue(session, job, error.reason, error.seconds)
    elif isinstance(error, NetworkMissing):
        _pause_queue(session, job, Message("waiting_for_network", cause=error.message))
    elif is_disk_full(error):
        _pause_queue(session, job, DISK_FULL)
    elif isinstance(error, ChildProcessError):
        record_crash(session, job, Message("ffmpeg_crashed"))
    elif isinstance(error, OperationalError):
        log.warning("Job %d lost its transaction: %s", job.id, error)
        record_crash(session, job, Message("database_broke_off"))
    else:
        if isinstance(error, CelebvoicesError):
            cause = error.message
        else:
            log.error("Job %d (%s) failed", job.id, job.kind, exc_info=error)
            cause = Message("unexpected", kind=type(error).__name__, reason=textwrap.shorten(str(error), 300))
        delays = registry().handlers[job.kind].retry_seconds
        job.failures += 1
        if job.failures <= len(delays):
            requeue(session, job, cause, delays[job.failures - 1])
        else:
            fail(session, job, cause)


def execute(run: Run) -> None:
    finished = threading.Event()
    threading.Thread(target=_keep_lease, args=(run, finished), daemon=True).start()
    try:
        registry().handlers[run.kind].work(run)
        with run.publish():
            pass
    except Stopped:
        pass
    except Exception as error:
        with suppress(Stopped), transaction() as session:
            _record_error(session, run.hold(session), error)
    finally:
        finished.set()


def run_next(queue: str) -> bool:
    """Do one job of the queue; False when none is due."""
    if run := claim(queue):
        execute(run)
    return run is not None
