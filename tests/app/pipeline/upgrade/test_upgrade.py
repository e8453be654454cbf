"""What this release does with the data folder of 0.2.1 that `tests.old_archives` describes."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
from sqlalchemy import select, update
from typer.testing import CliRunner

from app.archive.descriptions.matrices import CENTRES, EVIDENCE
from app.archive.shows.files import expire_media, load_description
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.speakers import Sample, Speaker
from app.cli.upgrade import commands
from app.core.database import now, transaction
from app.core.encryption import encrypt
from app.core.settings import get_settings
from app.core.storage import stored
from app.features.accounts import users
from app.features.alerts.tables import Delivery, Destination
from app.features.clips.tables import Share
from app.features.operations.doctor import check_files
from app.features.operations.snapshots import load_snapshot
from app.features.voices.service import start_search
from app.jobs import Job
from app.jobs.runner import run_next
from app.pipeline.analysis import publishing
from app.pipeline.analysis import service as analysing
from app.pipeline.upgrade.jobs import keep_upgrading
from app.pipeline.upgrade.service import follow_release
from app.web import credentials
from celebvoices.base.errors import NotEnoughSpeech
from celebvoices.matching.evidence import evidence
from celebvoices.voices.description import METHOD
from celebvoices.voices.engine import Engine
from tests.old_archives import METHOD_1, unpack
from tests.receivers import HttpReceiver

ADA, NEWS, RADIO, REPEAT = 1, 1, 2, 3
BRUNO_SPEAKS = {NEWS: [20, 70], RADIO: [24], REPEAT: [24]}


@pytest.fixture
def old(neural, tmp_path, configure):
    """Migrated, and no worker has started yet. Every show is recent enough for alerts."""
    data = unpack(METHOD_1, tmp_path)
    shutil.copytree(data, get_settings().data, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.db"))
    load_snapshot(data / "celebvoices.db")
    configure(alert_max_age_hours=24 * 365 * 50)
    with HttpReceiver() as hook:
        with transaction() as session:
            _, token = credentials.issue(session, users.owner(session), "token")
            session.execute(update(Share).values(expires_at=now() + timedelta(days=1)))
            session.execute(update(Destination).values(encrypted_url=encrypt(hook.url)))
        neural.client.headers["Authorization"] = f"Bearer {token}"
        yield neural


def rows(*columns):
    with transaction() as session:
        return [tuple(row) for row in session.execute(select(*columns).order_by(columns[0]))]


def queued(queue="analysis"):
    """In the order in which they will run."""
    with transaction() as session:
        jobs = select(Job.kind, Job.subject_id).filter_by(status="queued", queue=queue)
        return [tuple(job) for job in session.execute(jobs.order_by(Job.priority, Job.id))]


def counts(editor):
    archive = editor.get("/archive")
    return [archive[f"{kind}_shows"] for kind in ("waiting", "skipped", "regrouped", "outdated")]


def upgrade(editor):
    follow_release()
    assert editor.work() == []


def source_of(show_id):
    return stored(dict(rows(Show.id, Show.source))[show_id])


def assert_erased(editor, speaking):
    """Exactly the segments at these seconds are blank, in the descriptions, both matrices and Discover."""
    matrix = np.fromfile(EVIDENCE.path, np.int8).reshape(-1, EVIDENCE.width)
    centres = np.fromfile(CENTRES.path, np.int8).reshape(-1, CENTRES.width)
    with transaction() as session:
        for show_id, seconds in speaking.items():
            analysis = session.get(Show, show_id).analysis
            described = load_description(analysis)
            theirs = [any(s.start_ms <= 1000 * t < s.end_ms for t in seconds) for s in described.segments]
            assert sum(theirs) == len(seconds)
            for array in (described.seconds[:, None], described.voiceprints):
                assert (~array.any(axis=1)).tolist() == theirs
            assert [not len(item) for item in described.statistics.items] == theirs
            assert (matrix[analysis.first_row :][: len(theirs)] == evidence(described)).all()
            assert [editor.at(show_id, second)["voice_id"] for second in seconds] == [None] * len(seconds)
        analyses = session.scalars(select(Analysis)).all()
        live = sum(int((load_description(each).seconds > 0).sum()) for each in analyses)
        assert matrix.any(axis=1).sum() == live
        assert centres.any(axis=1).sum() == sum(bool(n) for each in analyses for _, n in each.voices)
        assert set(get_settings().folder("descriptions").iterdir()) == {
            stored(each.file) for each in analyses
        }


def test_the_work_is_queued_once_and_in_order(old, run_jobs):
    assert counts(old) == [3, 0, 0, 0]
    assert "3 shows are waiting to be analysed again" in old.client.get("/shows").text
    assert "waiting to be analysed again" in old.client.get(f"/shows/{NEWS}").text
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(lambda _: follow_release(), range(4)))
    assert (queued("matching"), queued()) == ([("match", 0)], [])
    precision = old.get("/reviews/precision")
    assert (precision["is_retuned"], precision["named"]["reviewed"]) == (False, 0)

    run_jobs("matching")
    assert set(get_settings().folder("matrices").iterdir()) == {EVIDENCE.path, CENTRES.path}
    assert_erased(old, BRUNO_SPEAKS)
    new = old.upload(old.news, channel="Three")
    keep_upgrading()
    shows = [("analyse", show_id) for show_id in (RADIO, NEWS, REPEAT)]
    assert queued() == [("analyse", new), ("describe", ADA), *shows]

    for waiting in (3, 3, 2, 1, 0):
        assert run_next("analysis")
        follow_release()  # as after a restart
        assert counts(old)[0] == waiting
        assert {show["status"] for show in old.items("/shows")} == {"ready"}
        assert old.at(NEWS, 77)["speaker_id"] == ADA
    assert old.work() == []
    keep_upgrading()
    assert queued() == []
    assert (rows(Analysis.method), rows(Sample.method)) == ([(METHOD,)] * 3, [(METHOD,)])
    assert [event["action"] for event in old.items("/audit")].count("archive.upgrade") == 1
    assert [verdict for verdict, _ in check_files()] == ["ok"]


def test_reviews_reports_and_links_stand_and_only_new_shows_alert(old, run_jobs, tmp_path, monkeypatch):
    describe = Engine.analyse

    def later(engine, blocks, **options):
        return describe(engine, [np.zeros(4000, np.float32), *blocks], **options)

    monkeypatch.setattr(Engine, "analyse", later)
    monkeypatch.setattr("app.archive.descriptions.contested.FEW_SHOWS", 1)
    then, links = (json.loads((tmp_path / name).read_text()) for name in ("answers.json", "links.json"))
    follow_release()
    cora = old.enrol("Cora")
    new = old.upload(aired_at=now().isoformat())
    assert run_jobs("samples", "matching", "analysis", "playback") == []

    assert [old.at(show, 6)["speaker_id"] for show in (RADIO, REPEAT, new)] == [cora] * 3
    assert [json.loads(body)["data"]["show"]["id"] for (body,) in rows(Delivery.body)] == [new]
    trimmed = old.at(NEWS, 6)
    assert [trimmed[key] for key in ("id", "start", "end", "status")] == [1, 4.25, 11.75, "confirmed"]
    assert (old.at(NEWS, 40)["speaker_id"], old.at(NEWS, 77)["speaker_id"]) == (None, ADA)
    last = then["/api/v1/shows/1/segments"]["items"][-1]
    assert old.get(f"/segments/{last['id']}")["id"] == old.at(NEWS, 77)["id"] != last["id"]
    frozen = "/api/v1/reports/speaking-time?frozen=1"
    assert old.client.get(frozen).json() == then[frozen]
    assert old.client.get(f"{links['share']}/clip.mp4").status_code == 200
    assert old.client.get(links["feed"]).text.count("<entry>") == 1
    assert_erased(old, BRUNO_SPEAKS | {new: [24]})


def test_what_was_erased_stays_erased_through_every_analysis(old):
    upgrade(old)
    bruno = old.enrol("Bruno")
    old.call("POST", f"/shows/{RADIO}/analysis", 202)
    repeat = old.upload(channel="Three")
    assert old.work() == []
    assert_erased(old, BRUNO_SPEAKS | {repeat: [24]})
    for engine in ("classic", "neural"):
        CliRunner().invoke(commands, ["--engine", engine], catch_exceptions=False)
        assert counts(old) == [4, 0, 0, 4]
        assert old.work() == []
        assert old.items(f"/speakers/{bruno}/segments", status="named,suggested") == []
    assert_erased(old, BRUNO_SPEAKS | {repeat: [24]})


@pytest.mark.parametrize("moment", ["queued", "_describe", "decide_drafts"])
def test_an_erasure_that_meets_an_analysis_is_not_lost(old, run_jobs, monkeypatch, moment):
    def erase():
        if old.items("/speakers"):
            old.call("DELETE", f"/speakers/{ADA}", 204, params={"erase_descriptions": True})

    def interrupted(*arguments):
        erase()
        return step(*arguments)

    follow_release()
    run_jobs("matching")
    run_next("analysis"), run_next("analysis")  # Ada's sample, and the radio
    if moment == "queued":
        erase()
    else:
        module = analysing if moment == "_describe" else publishing
        step = getattr(module, moment)
        monkeypatch.setattr(module, moment, interrupted)
    assert run_jobs("analysis") == []
    assert_erased(old, {NEWS: [6, 20, 70, 77]})
    assert old.work() == []
    assert_erased(old, {NEWS: [6, 20, 70, 77]})


def test_an_erasure_before_the_matrix_is_rebuilt_leaves_no_hole(old):
    cora = old.enrol("Cora")
    old.work()
    old.call("DELETE", f"/speakers/{cora}", 204, params={"erase_descriptions": True})
    EVIDENCE.path.unlink()
    assert old.work() == []
    assert_erased(old, {NEWS: [20, 30, 70], RADIO: [6, 24]})


@pytest.mark.parametrize("loss", ["expired", "missing", "changed"])
def test_a_show_without_its_media_is_regrouped_until_that_is_back(old, tmp_path, loss):
    original = tmp_path / "radio.opus"
    sound = source_of(RADIO).rename(original).read_bytes()
    with transaction() as session:
        session.execute(update(Show).where(Show.id != NEWS).values(source=str(original), in_place=True))
        if loss == "expired":
            session.execute(update(Show).filter_by(id=NEWS).values(ready_at=now() + timedelta(days=1)))
            assert expire_media(session, 0) == 2
            session.execute(update(Show).filter_by(id=NEWS).values(ready_at=now()))
    if loss == "missing":
        original.unlink()
    elif loss == "changed":
        status = original.stat()
        original.write_bytes(sound[:-1] + b"?")
        os.utime(original, ns=(status.st_atime_ns, status.st_mtime_ns))
    ids = [segment["id"] for segment in old.timeline(RADIO)]
    upgrade(old)
    keep_upgrading()
    assert (counts(old), queued(), len(rows(Analysis.id))) == ([0, 0, 2, 0], [], 2)
    show = old.get(f"/shows/{RADIO}")
    assert (show["status"], show["error"]) == ("ready", None)
    assert "stored description" in show["notes"][-1]
    assert [segment["id"] for segment in old.timeline(RADIO)] == ids
    assert old.at(RADIO, 15)["voice_id"] == old.at(NEWS, 47)["voice_id"] not in (None, 4)
    assert_erased(old, BRUNO_SPEAKS)

    cora = old.enrol("Cora")
    (tmp_path / "clip").write_bytes(sound[: len(sound) // 3])
    with transaction() as session:  # the route would wait for a worker
        search = start_search(session, tmp_path / "clip", "clip")
    assert old.work() == []
    assert old.at(RADIO, 6)["speaker_id"] == cora
    assert f'"id": {ids[0]},' in json.dumps(old.get(f"/voice-searches/{search.id}")["hits"])

    if loss == "expired":
        assert old.upload(channel="Two", aired_at="2026-03-30T08:00Z") == RADIO
    else:
        original.write_bytes(sound)
        keep_upgrading()
    assert old.get(f"/shows/{RADIO}")["awaits_upgrade"]
    assert old.work() == []
    assert (counts(old), old.get(f"/shows/{RADIO}")["notes"]) == ([0, 0, 0, 0], [])
    assert_erased(old, BRUNO_SPEAKS)


def test_a_cancelled_show_keeps_its_results_and_waits_for_a_person(old, run_jobs):
    follow_release()
    run_jobs("matching")
    job = next(job for job in old.items("/jobs", status="queued") if job["kind"] == "analyse")
    old.call("POST", f"/jobs/{job['id']}/cancel")
    assert old.work() == []
    keep_upgrading()
    show = old.get(f"/shows/{job['subject_id']}")
    assert (counts(old), queued(), show["status"], show["segment_count"]) == ([0, 1, 0, 0], [], "ready", 3)
    assert "Cancelled by owner" in old.client.get(f"/shows/{show['id']}").text
    assert "1 show again" in CliRunner().invoke(commands, catch_exceptions=False).output
    assert (old.work(), counts(old)) == ([], [0, 0, 0, 0])


@pytest.mark.parametrize("cause", ["is missing", "two people"])
def test_a_sample_that_cannot_be_described_again_goes_on_naming(old, monkeypatch, cause):
    def refuse(*_):
        raise NotEnoughSpeech("It mixes two people.")

    monkeypatch.setattr(Engine, "describe_sample", refuse)
    if cause == "is missing":
        stored(rows(Sample.file)[0][0]).unlink()
    model = rows(Speaker.model_file)
    upgrade(old)
    keep_upgrading()
    [sample] = old.items(f"/speakers/{ADA}/samples")
    assert sample["status"] == "ready" and cause in sample["error"]
    assert (rows(Speaker.model_file), queued(), old.at(NEWS, 77)["speaker_id"]) == (model, [], ADA)
    assert "1 sample needs a look" in old.client.get("/").text


def test_a_change_of_engine_strands_no_show_whose_original_is_away(old, tmp_path):
    original = tmp_path / "radio.opus"
    away = source_of(RADIO).rename(tmp_path / "away")
    with transaction() as session:
        session.execute(update(Show).where(Show.id != NEWS).values(source=str(original), in_place=True))
    ids = [segment["id"] for segment in old.timeline(RADIO)]
    CliRunner().invoke(commands, ["--engine", "classic"], catch_exceptions=False)
    old.work()
    keep_upgrading()
    assert (old.get(f"/shows/{RADIO}")["status"], counts(old), queued()) == ("ready", [0, 2, 0, 2], [])
    assert [segment["id"] for segment in old.timeline(RADIO)] == ids
    away.rename(original)
    keep_upgrading()
    assert (old.work(), counts(old)) == ([], [0, 0, 0, 0])
