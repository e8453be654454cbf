"""Wakes workers through Celery. A lost message costs a moment, since the sweeper sends another."""

import logging
import sqlite3
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache
from typing import Any

lazy from celery import Celery
lazy from filelock import FileLock
lazy from kombu.transport.sqlalchemy import Transport

from app.core.settings import get_settings
from app.jobs.registry import registry

log = logging.getLogger(__name__)
EMBEDDED = "sqla+sqlite:///"
TASK = "celebvoices.run_jobs"

# A request never waits for the broker, even when that is down.
_sender = ThreadPoolExecutor(1, "broker")
_unsent: set[str] = set()


def broker_url() -> str:
    settings = get_settings()
    return settings.broker_url or f"{EMBEDDED}{settings.folder('tmp') / 'broker.db'}"


@cache
def celery_app(url: str) -> Any:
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
    if url.startswith("rediss:"):
        # Given no option, Kombu checks nothing. Given some in the URL, redis-py's safe defaults apply.
        celery.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    if url.startswith(EMBEDDED):
        _prepare_embedded(celery, url)
    return celery


def _embedded_file(url: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(url.removeprefix(EMBEDDED), timeout=30, isolation_level=None))


def _prepare_embedded(celery: Any, url: str) -> None:
    # This transport refuses the option of the same name, and its tables are not safe to create in a race.
    Transport.polling_interval = 0.2
    with FileLock(get_settings().folder("tmp") / "broker.lock"):
        with _embedded_file(url) as file:
            file.execute("PRAGMA journal_mode=WAL")
        with celery.connection_for_write() as connection:
            for queue in registry().queues:
                connection.default_channel.queue_declare(queue)


def purge_delivered() -> None:
    """The embedded broker never deletes a message by itself."""
    if (url := broker_url()).startswith(EMBEDDED):
        celery_app(url)
        with _embedded_file(url) as file:
            file.execute("DELETE FROM kombu_message WHERE NOT visible")


def _send(url: str, queue: str, job_id: int) -> None:
    _unsent.discard(queue)
    try:
        celery = celery_app(url)
        with celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            celery.send_task(TASK, [job_id], queue=queue, connection=connection)
    except Exception as error:
        log.warning("The broker cannot be reached, so job %d waits: %s", job_id, error)


def wake(queue: str, job_id: int) -> None:
    """Tell a worker of `queue` that there is work. It takes the most urgent job, which may be another."""
    if queue not in _unsent:
        _unsent.add(queue)
        _sender.submit(_send, broker_url(), queue, job_id)
