"""Wakes workers through Celery. A lost message costs a moment, since the sweeper sends another."""

import logging
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from app.jobs.models import Queue
from app.settings import get_settings

log = logging.getLogger(__name__)
TASK = "celebvoices.run_jobs"

# A request never waits for the broker, even when that is down.
_sender = ThreadPoolExecutor(1, "broker")
_unsent: set[Queue] = set()


def broker_url() -> str:
    settings = get_settings()
    return settings.broker_url or f"sqla+sqlite:///{settings.folder('tmp') / 'broker.db'}"


@cache
def celery_app(url: str) -> Any:
    from celery import Celery

    celery = Celery("celebvoices", broker=url, set_as_current=False)
    celery.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=1,
    )
    if url.startswith("redis"):
        celery.conf.broker_transport_options = {"socket_connect_timeout": 3, "socket_timeout": 10}
    return celery


def _send(url: str, queue: Queue, job_id: int) -> None:
    _unsent.discard(queue)
    celery = celery_app(url)
    try:
        with celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            celery.send_task(TASK, [job_id], queue=queue, connection=connection)
    except Exception as error:
        log.warning("The broker cannot be reached, so job %d waits: %s", job_id, error)


def wake(queue: Queue, job_id: int) -> None:
    """Tell a worker of `queue` that there is work. It takes the most urgent job, which may be another."""
    if queue not in _unsent:
        _unsent.add(queue)
        _sender.submit(_send, broker_url(), queue, job_id)
