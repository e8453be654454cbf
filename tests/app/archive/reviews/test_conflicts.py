"""Reviews that meet other reviews, other speakers, or deletions."""

from dataclasses import replace

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory

from app.archive.reviews import service
from app.core.migrate import alembic_config
from app.pipeline.matching import one_show


@pytest.fixture
def scene(editor):
    """The radio show, Bruno's segment in it, Bruno, and Ada, who is not in it."""
    bruno, ada, show = editor.enrol("Bruno"), editor.enrol("Ada"), editor.upload()
    editor.work()
    return show, editor.at(show, 24), bruno, ada


def spans(editor, speaker):
    return [(each["start"], each["end"]) for each in editor.items(f"/speakers/{speaker}/segments")]


def test_a_stale_answer_or_undo_is_refused_with_the_colleagues_review(editor, scene):
    _, segment, bruno, ada = scene
    path = f"/segments/{segment['id']}/review"
    mine = editor.review(segment, bruno, seen_review_id=0)["review"]["id"]
    theirs = editor.review(segment, ada, seen_review_id=mine)
    for method, request in (
        ("PUT", {"json": {"speaker_id": None, "seen_review_id": 0}}),
        ("PUT", {"json": {"speaker_id": ada, "seen_review_id": mine}}),
        ("DELETE", {"params": {"seen_review_id": mine}}),
    ):
        assert "admin has confirmed Ada Fable from 0:" in editor.refusal(method, path, 409, **request)
    assert editor.get(f"/segments/{segment['id']}") == theirs
    assert (
        editor.call("DELETE", path, params={"seen_review_id": theirs["review"]["id"]})["speaker_id"] == bruno
    )


def test_the_audit_log_says_what_each_review_decided(editor, scene):
    _, segment, bruno, ada = scene
    editor.review(segment, bruno, start=22, end=25)
    editor.review(segment, ada)
    editor.review(segment, None)
    editor.call("DELETE", f"/segments/{segment['id']}/review")
    events = editor.items("/audit", action="review")[::-1]
    assert [(event["action"], event["detail"].partition("): ")[2]) for event in events] == [
        ("review.trim", "Bruno Figment"),
        ("review.reassign", "Ada Fable, not Bruno Figment"),
        ("review.reject", "not Ada Fable"),
        ("review.undo", "not Ada Fable"),
    ]
    assert "0:22 to 0:25 (heard 0:" in events[0]["detail"]


def test_a_deleted_speakers_confirmation_is_no_rejection(editor, scene, database):
    _, segment, bruno, _ = scene
    editor.review(segment, None)
    editor.review(segment, bruno)
    editor.call("DELETE", f"/speakers/{bruno}")
    summary = f"/segments/{segment['id']}/summary"
    assert "now deleted was confirmed by admin" in editor.client.get(summary).text
    assert [review["is_rejection"] for review in editor.items("/reviews")] == [False, True]

    # An archive from before the two were told apart.
    with database.begin() as connection, Operations.context(MigrationContext.configure(connection)):
        connection.exec_driver_sql("ALTER TABLE reviews DROP COLUMN is_rejection")
        ScriptDirectory.from_config(alembic_config(database)).get_revision("0012").module.upgrade()
    assert [review["is_rejection"] for review in editor.items("/reviews")] == [False, True]
    editor.call("DELETE", f"/segments/{segment['id']}/review")
    assert "A name was rejected by admin" in editor.client.get(summary).text


def test_a_turn_reaches_into_anothers_confirmed_turn_only_when_both_speak(editor, scene):
    show, segment, bruno, ada = scene
    editor.review(segment, bruno, start=22, end=25)
    turn = {"speaker_id": ada, "start": 24, "end": 26}
    assert "Bruno Figment from 0:22" in editor.refusal("POST", f"/shows/{show}/segments", 409, json=turn)
    added = editor.call("POST", f"/shows/{show}/segments", 201, json=turn | {"start": 25})
    assert "count for both" in editor.refusal("PUT", f"/segments/{added['id']}/review", 409, json=turn)
    assert (spans(editor, bruno), spans(editor, ada)) == ([(22, 25)], [(25, 26)])
    editor.review(added, ada, start=24, overlaps=True)
    assert (spans(editor, bruno), spans(editor, ada)) == ([(22, 25)], [(24, 26)])


def test_rejecting_a_part_leaves_the_rest_named(editor, scene):
    show, segment, bruno, _ = scene
    start, end = segment["start"], segment["end"]
    part = editor.review(segment, None, start=start + 1, end=round(end) - 2)
    rest = [(start, part["start"]), (round(end) - 2, end)]
    assert (part["status"], spans(editor, bruno)) == ("unknown", rest)
    editor.call("POST", f"/shows/{show}/analysis", 202)
    assert editor.work() == []
    assert spans(editor, bruno) == rest
    editor.call("DELETE", f"/segments/{part['id']}/review")
    assert editor.items(f"/speakers/{bruno}/segments") == [segment]
    outside = {"speaker_id": None, "start": 1, "end": 2}
    assert "within the segment" in editor.refusal(
        "PUT", f"/segments/{segment['id']}/review", 422, json=outside
    )


@pytest.fixture
def interrupter(editor, scene, monkeypatch):
    """The segment before Bruno's, which is now heard to go on for two seconds into his."""
    show, segment, _, _ = scene
    load = service.load_description

    def overlapping(*arguments, **options):
        description = load(*arguments, **options)
        *earlier, turn, last = description.segments
        return replace(description, segments=[*earlier, replace(turn, end_ms=last.start_ms + 2000), last])

    for module in (service, one_show):
        monkeypatch.setattr(module, "load_description", overlapping)
    editor.review(segment, segment["speaker_id"])
    editor.call("DELETE", f"/segments/{segment['id']}/review")
    editor.work()
    return editor.timeline(show)[-2]


def test_reassigning_one_of_two_overlapping_turns_counts_the_speaker_once(editor, scene, interrupter):
    _, segment, bruno, ada = scene
    once = pytest.approx(segment["end"] - interrupter["start"])
    assert interrupter["end"] > segment["start"]

    def seconds():
        return editor.get(f"/speakers/{bruno}")["seconds"]

    editor.review(interrupter, bruno)
    assert seconds() == once
    assert editor.work() == []
    assert seconds() == once
    editor.call("DELETE", f"/segments/{interrupter['id']}/review")
    assert editor.items(f"/speakers/{bruno}/segments") == [segment]

    editor.review(segment, bruno)
    path = f"/segments/{interrupter['id']}/review"
    assert "already has" in editor.refusal("PUT", path, 409, json={"speaker_id": bruno})
    editor.review(interrupter, ada)
    editor.call("POST", f"/speakers/{bruno}/merge", json={"source_id": ada})
    assert editor.work() == []
    assert seconds() == once
