"""The stage, on the real analysis. In the network's place, each second of a passage says its own number."""

import subprocess

import pytest
from sqlalchemy import text, update

from app.archive.shows.files import expire_media
from app.archive.tables.archive import lock_archive
from app.core.database import now, transaction
from app.features.operations.backup import back_up
from app.features.operations.snapshots import load_snapshot
from app.jobs import Job
from app.pipeline.transcription import service
from celebvoices.base.errors import CelebvoicesError, NetworkMissing
from celebvoices.words.text import Word
from celebvoices.words.transcriber import Heard


class Counting:
    def __init__(self):
        self.passages, self.fails_after, self.unclear = [], None, ()

    def transcribe(self, recording, *groups):
        for passage in (passage for group in groups for passage in group):
            if len(self.passages) == self.fails_after:
                raise CelebvoicesError("It broke.")
            self.passages.append(span := (passage.start * 10, passage.end * 10))
            is_unclear = any(span[0] <= second * 1000 < span[1] for second in self.unclear)
            seconds = [] if is_unclear else range(span[0] // 1000 + 1, (span[1] - 300) // 1000)
            yield [Heard(*span, [Word(1000 * n, 1000 * n + 300, f"N{n}.") for n in seconds], is_unclear)]


@pytest.fixture
def network(editor, configure, monkeypatch):
    configure(words="")
    counting = Counting()
    monkeypatch.setattr(service, "load_transcriber", lambda progress: counting)
    monkeypatch.setattr("app.pipeline.transcription.jobs.is_prepared", lambda options: True)
    return counting


def said(editor, **filters):
    return sorted(int(each["text"][1:-1]) for each in editor.items("/quotes", limit=1000, **filters))


def status(editor, show):
    return editor.get(f"/shows/{show}")["words_status"]


def test_names_come_first_and_a_failure_resumes_where_it_stopped(editor, network, run_jobs):
    speaker, show = editor.enrol("Bruno"), editor.upload(editor.news)
    assert (status(editor, show), editor.work(), status(editor, show)) == ("queued", [], "queued")
    named = editor.items(f"/speakers/{speaker}/segments")
    network.fails_after = len(named)
    assert run_jobs("words") == ["It broke."]
    state = editor.get(f"/shows/{show}")
    assert (state["status"], state["words_status"], state["words_error"]) == ("ready", "failed", "It broke.")
    assert said(editor) == said(editor, speaker_id=speaker) != []

    network.fails_after, network.unclear = None, [editor.timeline(show)[0]["start"] + 1]
    editor.call("POST", f"/shows/{show}/words", 202)
    run_jobs("words")
    state = editor.get(f"/shows/{show}")
    assert (state["words_status"], state["words_progress"], state["words_unclear"] > 2) == ("ready", 1, True)
    assert len(network.passages) == len(set(network.passages))
    assert [bool(each["text"]) for each in editor.timeline(show)] == [False] + [True] * (
        state["segment_count"] - 1
    )
    assert "Not transcribed until" in editor.client.get(f"/shows/{show}/transcript").text


def test_words_follow_reviews_reanalysis_and_repeats_without_being_heard_again(
    editor, network, run_jobs, monkeypatch
):
    show = editor.upload(editor.news, channel="One")
    editor.work(), run_jobs("words")
    everything, heard = said(editor), list(network.passages)
    turn, ana = editor.timeline(show)[1], editor.call("POST", "/speakers", json={"name": "Ana"})["id"]
    start = int(turn["start"]) + 2
    editor.review(turn, ana, start=start - 0.2, end=start + 1.6)
    assert said(editor, speaker_id=ana) == [start, start + 1]

    editor.call("POST", f"/shows/{show}/analysis", 202)
    repeat = editor.upload(editor.news, channel="Two")
    editor.work(), run_jobs("words")
    assert said(editor, show_id=show) == said(editor, show_id=repeat) == everything
    assert said(editor, speaker_id=ana, show_id=show) == [start, start + 1]

    monkeypatch.setattr("app.pipeline.transcription.following.SHOWS_AT_ONCE", 0)
    bruno = editor.enrol("Bruno")
    editor.work()
    assert said(editor, speaker_id=bruno, show_id=repeat) != []
    assert network.passages == heard


def test_a_channel_can_be_off_or_limited_and_later_speakers_are_caught_up(editor, network, run_jobs):
    for name, words in (("One", "enrolled"), ("Two", "off")):
        editor.call("POST", "/channels", json={"name": name, "words": words})
    limited, off = editor.upload(editor.news, channel="One"), editor.upload(channel="Two")
    editor.work(), run_jobs("words")
    assert (status(editor, limited), status(editor, off), network.passages) == ("ready", "off", [])
    assert "switched off for Two" in editor.refusal("POST", f"/shows/{off}/words", 409)
    bruno = editor.enrol("Bruno")
    editor.work(), run_jobs("words")
    assert said(editor) == said(editor, speaker_id=bruno) != []
    assert editor.get("/quotes/summary")["without_words"]["shows"] == 2


def test_an_existing_archive_asks_once_and_can_work_back(editor, network, run_jobs):
    with transaction() as session:
        lock_archive(session).words = "ask"
    show = editor.upload()
    editor.work()
    setup = editor.get("/words")
    assert (status(editor, show), setup["old_shows"], setup["estimated_seconds"] > 0) == ("off", 1, True)
    assert "Choose whether" in editor.client.get("/").text
    editor.call("PUT", "/words", json={"enabled": True, "old_shows": True})
    editor.call("PUT", "/words", json={"enabled": False})
    assert (run_jobs("words"), status(editor, show), network.passages) == ([], "off", [])
    assert editor.call("PUT", "/words", json={"enabled": True, "old_shows": True})["old_shows"] == 0
    assert (run_jobs("words"), status(editor, show)) == ([], "ready")
    assert "Choose whether" not in editor.client.get("/").text


def test_a_missing_network_is_named_and_waited_for(editor, network, run_jobs, monkeypatch):
    def refuse(progress):
        raise NetworkMissing("The hub is down.")

    show = editor.upload()
    with monkeypatch.context() as patch:
        patch.setattr(service, "load_transcriber", refuse)
        editor.work(), run_jobs("words")
    state = editor.get(f"/shows/{show}")
    assert (state["status"], state["words_status"], "hub is down" in state["words_error"]) == (
        "ready",
        "queued",
        True,
    )
    with transaction() as session:
        session.execute(update(Job).values(due_at=now()))
    assert (run_jobs("words"), status(editor, show)) == ([], "ready")


def test_erasure_holds_for_reruns_and_repeats_and_retention_and_backups_keep_the_rest(
    editor, network, run_jobs, tmp_path
):
    bruno, show = editor.enrol("Bruno"), editor.upload(editor.news, channel="One")
    editor.work(), run_jobs("words")
    his = said(editor, speaker_id=bruno)
    rest = sorted(set(said(editor)) - set(his))
    editor.call(
        "POST", f"/shows/{show}/corrections", json={"start": his[0], "end": his[0] + 0.3, "text": "N0."}
    )
    editor.call("DELETE", f"/speakers/{bruno}?erase_descriptions=true")
    assert said(editor) == rest
    repeat = editor.upload(editor.news, channel="Two")
    editor.work()
    editor.call("POST", f"/shows/{show}/words", 202)
    run_jobs("words")
    assert said(editor, show_id=show) == said(editor, show_id=repeat) == rest
    with transaction() as session:
        assert session.scalar(text("SELECT count(replaced) FROM corrections")) == 0
        assert expire_media(session, 0) == 2

    subprocess.run(["tar", "xf", back_up(tmp_path / "backup.tar", media=False), "-C", tmp_path], check=True)
    editor.call("DELETE", f"/shows/{show}")
    load_snapshot(tmp_path / "celebvoices.db")
    assert said(editor, q=f"n{rest[0]} OR n{his[1]}") == [rest[0]] * 2
