"""What becomes of shows, speakers and erasures when their jobs are cancelled or their files go astray."""

import hashlib
import shutil
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from app.archive.shows.files import load_description
from app.archive.shows.service import accept_show
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Sample, Speaker
from app.core.database import now, transaction
from app.core.storage import stored
from app.core.tables import AuditEvent
from app.jobs import Job, enqueue
from app.jobs.jobs import forget_old_jobs, resume_binding_jobs
from app.pipeline.engine import gallery
from app.pipeline.upgrade.jobs import keep_upgrading
from celebvoices.base.errors import MediaError


def newest(editor, kind):
    return editor.items("/jobs", kind=kind)[0]


def heard(editor, show_id):
    return {segment["speaker_id"] for segment in editor.timeline(show_id)} - {None}


def test_cancelling_a_second_analysis_leaves_the_show_as_it_was(editor):
    show_id = editor.upload()
    editor.work()
    before = editor.get(f"/shows/{show_id}"), editor.timeline(show_id)
    editor.call("POST", f"/shows/{show_id}/analysis", json={})
    job = editor.call("POST", f"/jobs/{newest(editor, 'analyse')['id']}/cancel")
    assert (editor.get(f"/shows/{show_id}"), editor.timeline(show_id)) == before
    editor.refusal("POST", f"/jobs/{job['id']}/retry", 409)


def test_a_failed_show_is_analysed_when_its_file_returns(editor, tmp_path):
    original = shutil.copy(editor.radio, tmp_path / "radio.opus")
    with transaction() as session:
        sha256 = hashlib.sha256(original.read_bytes()).hexdigest()
        show_id = accept_show(session, original, filename="radio.opus", sha256=sha256, in_place=True).show.id
    away = original.rename(tmp_path / "away")
    editor.work()
    keep_upgrading()
    assert editor.get(f"/shows/{show_id}")["status"] == "failed"
    away.rename(original)
    keep_upgrading()
    assert editor.work() == []
    assert editor.get(f"/shows/{show_id}")["status"] == "ready"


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


def test_the_job_of_a_deleted_show_has_no_link_and_no_retry(editor):
    kept, deleted = editor.upload(), editor.upload(editor.news)
    job_id = newest(editor, "analyse")["id"]
    editor.call("POST", f"/jobs/{job_id}/cancel")
    editor.call("DELETE", f"/shows/{deleted}")
    assert [job["url"] for job in editor.items("/jobs", kind="analyse")] == [None, f"/shows/{kept}"]
    assert f'href="/shows/{deleted}"' not in editor.client.get("/jobs").text
    editor.refusal("POST", f"/jobs/{job_id}/retry", 409)


@pytest.mark.parametrize("loss", ["model", "half the model", "descriptions too"])
def test_a_lost_voice_model_is_built_again(editor, loss):
    bruno = editor.enrol("Bruno")
    editor.work()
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
    show_id = editor.upload()
    assert editor.work() == []
    assert heard(editor, show_id) == {bruno}


def test_an_erasure_cannot_be_left_undone(editor):
    def blank_segments():
        with transaction() as session:
            return (load_description(session.get(Show, show_id).analysis).seconds == 0).sum()

    def is_logged():
        with transaction() as session:
            return "speaker.erase" in session.scalars(select(AuditEvent.action)).all()

    bruno, show_id = editor.enrol("Bruno"), editor.upload()
    editor.work()
    theirs = sum(segment["speaker_id"] == bruno for segment in editor.timeline(show_id))
    editor.call("DELETE", f"/speakers/{bruno}", params={"erase_descriptions": True})
    job_id = newest(editor, "erase")["id"]
    assert "cannot be cancelled" in editor.refusal("POST", f"/jobs/{job_id}/cancel", 409)

    with transaction() as session:  # as an earlier release may have left it
        long_ago = now() - timedelta(days=40)
        session.execute(update(Job).filter_by(id=job_id).values(status="cancelled", finished_at=long_ago))
    assert (blank_segments(), is_logged()) == (0, False)
    forget_old_jobs()
    resume_binding_jobs()
    assert editor.work() == []
    assert blank_segments() == theirs > 0
    assert is_logged()
