import re

from app.jobs import enqueue
from celebvoices.errors import MediaError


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
    declare(on_failure=lambda session, subject_id, cause: told.append((subject_id, cause)))
    job_id = enqueue(session, "test", 7).id
    session.commit()
    assert re.search(r"No worker is \w+( for)? clips", client.get("/jobs").text)
    assert client.post(f"/api/v1/jobs/{job_id}/cancel").json()["status"] == "cancelled"
    assert told == [(7, "Cancelled by admin.")]
    assert client.post(f"/api/v1/jobs/{job_id}/cancel").status_code == 409


def test_only_administrators_see_alert_jobs(declare, session, client_as):
    declare(queue="alerts")
    job_id = enqueue(session, "test", 1).id
    session.commit()
    assert len(client_as("admin").get("/api/v1/jobs").json()["items"]) == 1
    assert client_as("editor").get("/api/v1/jobs").json()["items"] == []
    assert client_as("editor").post(f"/api/v1/jobs/{job_id}/cancel").status_code == 404
