"""The service's state for Prometheus. It is read from the database, so it covers every machine."""

import shutil
from collections import Counter
from typing import get_args

from prometheus_client import CollectorRegistry, Gauge, generate_latest
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.archive.tables.shows import Show, ShowStatus
from app.archive.tables.speakers import Speaker
from app.core.database import now
from app.core.settings import get_settings
from app.jobs.registry import registry
from app.jobs.sweeper import live_workers
from app.jobs.tables import Job

OPEN_STATUSES = ("queued", "running", "failed")


def export_metrics(session: Session) -> bytes:
    collected = CollectorRegistry()

    def gauge(name: str, text: str, *labels: str) -> Gauge:
        return Gauge(name, text, labels, namespace="celebvoices", registry=collected)

    jobs = gauge("jobs", "Jobs that wait, run or have failed.", "queue", "status")
    wait = gauge("queue_wait_seconds", "How long the oldest queued job has waited.", "queue")
    workers = gauge("workers", "Live worker processes that serve the queue.", "queue")
    serving = Counter(heartbeat.queue for heartbeat in live_workers(session))
    for queue in registry().queues:
        workers.labels(queue).set(serving[queue])
        wait.labels(queue).set(0)
        for status in OPEN_STATUSES:
            jobs.labels(queue, status).set(0)
    groups = select(Job.queue, Job.status, func.count(), func.min(Job.created_at))
    groups = groups.where(Job.status.in_(OPEN_STATUSES)).group_by(Job.queue, Job.status)
    for queue, status, count, oldest in session.execute(groups):
        jobs.labels(queue, status).set(count)
        if status == "queued":
            wait.labels(queue).set((now() - oldest).total_seconds())

    shows = gauge("shows", "Shows in the archive.", "status")
    counts = dict(session.execute(select(Show.status, func.count()).group_by(Show.status)).all())
    for status in get_args(ShowStatus):
        shows.labels(status).set(counts.get(status, 0))
    analysed_ms = session.scalar(select(func.sum(Show.duration_ms))) or 0
    gauge("analysed_seconds", "The length of all analysed shows.").set(analysed_ms / 1000)
    gauge("speakers", "Enrolled speakers.").set(session.scalars(select(func.count(Speaker.id))).one())
    free_bytes = shutil.disk_usage(get_settings().folder()).free
    gauge("disk_free_bytes", "Free space on the data folder's disk.").set(free_bytes)
    return generate_latest(collected)
