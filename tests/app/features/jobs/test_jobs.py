from datetime import timedelta

from app.core.database import now
from app.jobs import enqueue
from app.jobs.presence import expect_worker
from app.jobs.sweeper import record_heartbeat
from celebvoices.base.errors import MediaError


def test_a_failed_job_shows_its_cause_and_can_be_retried(declare, session, client, run_jobs):
    def work(run):
        if run.attempt == 1:
            raise MediaError("It has <b>no</b> audio.")

    declare(work, link="/alerts")
    job_id = enqueue(session, "test", 7, label="News").id
    session.commit()
    run_jobs()
    (failed,) = client.get("/api/v1/jobs?status=failed").json()["items"]
    assert (failed["cause"], failed["url"]) == ("It has <b>no</b> audio.", "/alerts")
    assert "It has &lt;b&gt;no&lt;/b&gt; audio." in client.get("/jobs").text

    assert "queued again" in client.post(f"/jobs/{job_id}/retry").text
    assert run_jobs() == []
    assert client.get(f"/api/v1/jobs/{job_id}").json()["status"] == "done"
    assert client.post(f"/api/v1/jobs/{job_id}/retry").status_code == 409


def test_cancelling_tells_the_subject(declare, session, client):
    told = []
    declare(on_failure=lambda session, subject_id, cause: told.append((subject_id, str(cause))))
    job_id = enqueue(session, "test", 7).id
    session.commit()
    assert client.post(f"/api/v1/jobs/{job_id}/cancel").json()["status"] == "cancelled"
    assert told == [(7, "Cancelled by admin.")]
    assert client.post(f"/api/v1/jobs/{job_id}/cancel").status_code == 409


def test_work_has_stopped_unless_a_worker_runs_or_is_starting(declare, session, client, monkeypatch):
    def has_stopped():
        return "No worker is running for clips." in client.get("/speakers").text

    declare()
    assert not has_stopped()
    enqueue(session, "test", 7)
    session.commit()
    assert has_stopped()
    expect_worker()
    assert not has_stopped()
    monkeypatch.setattr("app.jobs.presence.now", lambda: now() + timedelta(seconds=31))
    assert has_stopped()
    record_heartbeat(["clips"])
    assert not has_stopped()


def test_a_job_whose_worker_is_silent_is_not_called_running(declare, session, client):
    declare()
    job = enqueue(session, "test", 7)
    job.status, job.lease_until = "running", now() - timedelta(seconds=1)
    session.commit()
    assert client.get(f"/api/v1/jobs/{job.id}").json()["interrupted"]
    page = client.get("/jobs").text
    assert "Interrupted" in page and "icon-loader-circle" not in page


def test_only_administrators_see_alert_jobs(declare, session, client_as):
    declare(queue="alerts")
    job_id = enqueue(session, "test", 1).id
    session.commit()
    assert len(client_as("admin").get("/api/v1/jobs").json()["items"]) == 1
    assert client_as("editor").get("/api/v1/jobs").json()["items"] == []
    assert client_as("editor").post(f"/api/v1/jobs/{job_id}/cancel").status_code == 404
