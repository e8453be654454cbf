import errno
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from app.core.audit import audit
from app.core.database import now, transaction
from app.core.tables import AuditEvent
from app.jobs import Job, Priority, Stopped, Wait, cancel_jobs, enqueue, runner
from app.jobs.runner import claim, execute
from app.jobs.sweeper import claim_interval, release_jobs, sweep_leases
from celebvoices.base.errors import MediaError, NetworkMissing
from celebvoices.base.messages import verbatim
from tests.processes import wait_until


def queue(subject_id=1, **options):
    with transaction() as session:
        return enqueue(session, "test", subject_id, **options).id


def job(job_id):
    with transaction() as session:
        return session.get(Job, job_id)


def change_jobs(**values):
    with transaction() as session:
        session.execute(update(Job).values(**values))


def raising(error):
    def work(run):
        raise error

    return work


def test_todays_upload_goes_ahead_of_a_backlog(declare, run_jobs):
    order = []
    declare(lambda run: order.append(run.subject_id))
    for subject_id, priority in enumerate([Priority.BACKLOG, Priority.BACKLOG, Priority.NORMAL]):
        queue(subject_id, priority=priority)
    run_jobs()
    assert order == [2, 0, 1]


def test_a_queued_twin_is_brought_forward(declare):
    declare()
    first = queue(priority=Priority.BACKLOG, delay_seconds=100)
    assert claim("clips") is None
    assert queue(priority=Priority.URGENT) == first
    assert claim("clips").priority == Priority.URGENT


def test_a_twin_of_a_running_job_waits_for_it(declare):
    declare()
    queue()
    running = claim("clips")
    second = queue()
    assert claim("clips") is None
    execute(running)
    assert claim("clips").job_id == second


def test_no_message_is_sent_for_a_transaction_that_rolls_back(declare, monkeypatch):
    declare()
    sent = []
    monkeypatch.setattr("app.jobs.service.wake", lambda queue, job_id: sent.append(job_id))
    with pytest.raises(ZeroDivisionError), transaction() as session:
        enqueue(session, "test", 1)
        raise ZeroDivisionError
    assert sent == []
    assert sent == [queue()]


def test_racing_workers_do_each_job_once(declare):
    done = []
    declare(lambda run: done.append(run.subject_id))
    for subject_id in range(30):
        queue(subject_id)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: runner.run_next("clips"), range(60)))
    assert sorted(done) == list(range(30))


def test_a_worker_that_lost_its_lease_cannot_publish(declare, session):
    def work(run):
        with run.publish() as results:
            audit(results, f"attempt {run.attempt}")

    declare(work)
    job_id = queue()
    frozen = claim("clips")
    change_jobs(lease_until=now() - timedelta(seconds=1))
    suspects = sweep_leases(set())
    assert job(job_id).status == "running"
    sweep_leases(suspects)
    successor = claim("clips")
    execute(frozen)
    execute(successor)
    assert session.scalars(select(AuditEvent.action)).all() == ["attempt 2"]


def test_a_job_that_always_crashes_fails_and_lets_others_pass(declare, configure):
    configure(max_attempts=2)
    causes = []
    declare(on_failure=lambda session, subject_id, cause: causes.append(str(cause)))
    poison, other = queue(1), queue(2)
    claim("clips")
    release_jobs(os.getpid(), crashed=True)
    execute(claim("clips"))
    assert job(other).status == "done"
    claim("clips")
    release_jobs(os.getpid(), crashed=True)
    assert job(poison).status == "failed"
    assert causes == ["The worker crashed, on each of 2 attempts. The file may be damaged."]


def test_stopping_the_service_costs_a_job_no_attempt(declare):
    declare()
    job_id = queue()
    claim("clips")
    release_jobs(os.getpid(), crashed=False)
    assert (job(job_id).status, job(job_id).failures) == ("queued", 0)


def test_the_watchdog_ends_a_worker_whose_job_stands_still(declare, configure, monkeypatch):
    configure(stall_seconds=0.01)
    exits = []
    monkeypatch.setattr(runner, "RENEW_SECONDS", 0.05)
    monkeypatch.setattr(os, "_exit", exits.append)
    declare(lambda run: wait_until(lambda: exits))
    job_id = queue()
    execute(claim("clips"))
    assert job(job_id).status == "queued"
    assert "stopped advancing" in str(job(job_id).cause)


def test_progress_is_stored_and_a_cancelled_job_is_told(declare, monkeypatch):
    monkeypatch.setattr(runner, "RENEW_SECONDS", 0.05)

    def work(run):
        run.progress(0.25)
        wait_until(lambda: job(run.job_id).progress == 0.25)
        with transaction() as session:
            cancel_jobs(session, "test", 1)
        with pytest.raises(Stopped):
            wait_until(run.progress)

    declare(work)
    job_id = queue()
    execute(claim("clips"))
    assert job(job_id).status == "cancelled"


@pytest.mark.parametrize(
    ("error", "status", "cause"),
    [
        (MediaError("The file is empty."), "failed", "The file is empty."),
        (KeyError("x"), "failed", "Unexpected KeyError"),
        (Wait(verbatim("Not yet.")), "queued", "Not yet."),
        (NetworkMissing("Put model.onnx in the folder."), "queued", "model.onnx"),
        (OSError(errno.ENOSPC, "No space left"), "queued", "is full"),
    ],
)
def test_an_error_becomes_a_cause(declare, error, status, cause):
    declare(raising(error))
    job_id = queue()
    execute(claim("clips"))
    assert job(job_id).status == status
    assert cause in str(job(job_id).cause)


def test_a_job_is_retried_after_each_delay_and_then_fails(declare, run_jobs, session):
    declare(raising(MediaError("Refused.")), retry_seconds=(100,))
    queue()
    assert run_jobs() == []
    assert session.scalar(select(func.max(Job.due_at))) > now() + timedelta(seconds=50)
    change_jobs(due_at=now())
    assert run_jobs() == ["Refused."]


def test_one_worker_of_many_gets_each_turn_at_periodic_work(database):
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(lambda _: claim_interval("chore", 100), range(12))) == 1
