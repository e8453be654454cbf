"""What becomes of shows, speakers and erasures when their jobs are cancelled or their files go astray."""

import hashlib
import shutil
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from app.accounts.models import AuditEvent
from app.database import now, transaction
from app.jobs import Job, enqueue
from app.jobs.jobs import forget_old_jobs, resume_binding_jobs
from app.matching import gallery
from app.matching.jobs import keep_upgrading
from app.shows.files import load_description
from app.shows.models import Show
from app.shows.service import accept_show
from app.speakers.models import Sample, Speaker
from app.storage import stored
from celebvoices.base.errors import MediaError


def newest(desk, kind):
    return desk.items("/jobs", kind=kind)[0]


def heard(desk, show_id):
    return {segment["speaker_id"] for segment in desk.timeline(show_id)} - {None}


def test_cancelling_a_second_analysis_leaves_the_show_as_it_was(desk):
    show_id = desk.upload()
    desk.work()
    before = desk.get(f"/shows/{show_id}"), desk.timeline(show_id)
    desk.call("POST", f"/shows/{show_id}/analysis", json={})
    job = desk.call("POST", f"/jobs/{newest(desk, 'analyse')['id']}/cancel")
    assert (desk.get(f"/shows/{show_id}"), desk.timeline(show_id)) == before
    desk.refusal("POST", f"/jobs/{job['id']}/retry", 409)


def test_a_failed_show_is_analysed_when_its_file_returns(desk, tmp_path):
    original = shutil.copy(desk.radio, tmp_path / "radio.opus")
    with transaction() as session:
        sha256 = hashlib.sha256(original.read_bytes()).hexdigest()
        show_id = accept_show(session, original, filename="radio.opus", sha256=sha256, in_place=True).show.id
    away = original.rename(tmp_path / "away")
    desk.work()
    keep_upgrading()
    assert desk.get(f"/shows/{show_id}")["status"] == "failed"
    away.rename(original)
    keep_upgrading()
    assert desk.work() == []
    assert desk.get(f"/shows/{show_id}")["status"] == "ready"


def test_failed_jobs_are_retried_at_once_unless_their_work_was_taken_over(declare, client, run_jobs):
    done, broken = [], True

    def work(run):
        if broken:
            raise MediaError("The share is not mounted.")
        done.append(run.subject_id)

    declare(work)
    for subject_id in (1, 2, 3, 2):
        with transaction() as session:
            enqueue(session, "test", subject_id)
        run_jobs()
    broken = False
    assert client.post("/api/v1/jobs/retry").json() == {"queued": 3}
    run_jobs()
    assert done == [1, 3, 2]
    assert client.post("/api/v1/jobs/retry").json() == {"queued": 0}


def test_the_job_of_a_deleted_show_has_no_link_and_no_retry(desk):
    kept, deleted = desk.upload(), desk.upload(desk.news)
    job_id = newest(desk, "analyse")["id"]
    desk.call("POST", f"/jobs/{job_id}/cancel")
    desk.call("DELETE", f"/shows/{deleted}")
    assert [job["url"] for job in desk.items("/jobs", kind="analyse")] == [None, f"/shows/{kept}"]
    assert f'href="/shows/{deleted}"' not in desk.client.get("/jobs").text
    desk.refusal("POST", f"/jobs/{job_id}/retry", 409)


@pytest.mark.parametrize("loss", ["model", "half the model", "descriptions too"])
def test_a_lost_voice_model_is_built_again(desk, loss):
    bruno = desk.enrol("Bruno")
    desk.work()
    with transaction() as session:
        model = stored(session.get(Speaker, bruno).model_file)
        descriptions = session.scalars(select(Sample.description_file)).all()
    if loss == "half the model":
        model.write_bytes(model.read_bytes()[: model.stat().st_size // 2])
    else:
        model.unlink()
    for name in descriptions if loss == "descriptions too" else ():
        stored(name).unlink()
    gallery._models.clear()
    show_id = desk.upload()
    assert desk.work() == []
    assert heard(desk, show_id) == {bruno}


def test_an_erasure_cannot_be_left_undone(desk):
    def blank_segments():
        with transaction() as session:
            return (load_description(session.get(Show, show_id).analysis).seconds == 0).sum()

    def is_logged():
        with transaction() as session:
            return "speaker.erase" in session.scalars(select(AuditEvent.action)).all()

    bruno, show_id = desk.enrol("Bruno"), desk.upload()
    desk.work()
    theirs = sum(segment["speaker_id"] == bruno for segment in desk.timeline(show_id))
    desk.call("DELETE", f"/speakers/{bruno}", params={"erase_descriptions": True})
    job_id = newest(desk, "erase")["id"]
    assert "cannot be cancelled" in desk.refusal("POST", f"/jobs/{job_id}/cancel", 409)

    with transaction() as session:  # as an earlier release may have left it
        long_ago = now() - timedelta(days=40)
        session.execute(update(Job).filter_by(id=job_id).values(status="cancelled", finished_at=long_ago))
    assert (blank_segments(), is_logged()) == (0, False)
    forget_old_jobs()
    resume_binding_jobs()
    assert desk.work() == []
    assert blank_segments() == theirs > 0
    assert is_logged()
