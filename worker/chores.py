"""What a worker process does beside its jobs, each in a thread so that none delays another."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial

from sqlalchemy.exc import OperationalError

from app.core.database import transaction
from app.jobs.broker import wake
from app.jobs.registry import Chore, registry
from app.jobs.runner import next_job
from app.jobs.sweeper import HEARTBEAT_SECONDS, Lease, claim_interval, record_heartbeat, sweep_leases
from celebvoices.base.errors import CelebvoicesError

log = logging.getLogger(__name__)
type Lanes = Mapping[str, threading.Lock]
NUDGE_SECONDS = 1
SWEEP_SECONDS = 4
PERIODIC_QUEUES = ("alerts", "matching")
"""Periodic work goes with the first of these that there is."""


def _attempt(chore: Chore) -> None:
    try:
        chore()
    except CelebvoicesError as error:
        log.warning("%s", error)
    except OperationalError as error:
        log.warning("The database cannot be used: %s", error.orig)
    except Exception:
        log.exception("A background chore failed")


def _in_thread(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _repeat(chore: Chore, seconds: float) -> None:
    while True:
        _attempt(chore)
        time.sleep(seconds)


def _prepare(queue: str, lane: threading.Lock) -> None:
    for chore, wanted in registry().on_start:
        if wanted.name == queue:
            _attempt(chore)
    lane.release()
    _attempt(partial(_nudge, {queue: lane}))


def _nudge(lanes: Lanes) -> None:
    """Send the message for a job whose own was lost, or whose time has come."""
    with transaction() as session:
        for queue, lane in lanes.items():
            if not lane.locked() and (job_id := session.scalar(next_job(queue))):
                wake(queue, job_id)


def _when_due(chore: Chore, seconds: float) -> None:
    if claim_interval(f"{chore.__module__}.{chore.__name__}", seconds):
        chore()


def start_chores(lanes: Lanes) -> None:
    suspects: set[Lease] = set()

    def sweep() -> None:
        nonlocal suspects
        suspects = sweep_leases(suspects)

    for queue, lane in lanes.items():
        lane.acquire()
        _in_thread(_prepare, queue, lane)
    _in_thread(_repeat, partial(_nudge, lanes), NUDGE_SECONDS)
    _in_thread(_repeat, sweep, SWEEP_SECONDS)
    _in_thread(_repeat, partial(record_heartbeat, list(lanes)), HEARTBEAT_SECONDS)
    if next(name for name in PERIODIC_QUEUES if name in registry().queues) in lanes:
        for chore, seconds in registry().periodic:
            _in_thread(_repeat, partial(_when_due, chore, seconds), min(seconds, 30))
