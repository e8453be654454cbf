import pytest

from app.features.reviews.precision import retune


@pytest.fixture
def scene(editor):
    """The radio show, Bruno's segment in it, Bruno, and Ada, who is not in it."""
    bruno, ada, show = editor.enrol("Bruno"), editor.enrol("Ada"), editor.upload()
    editor.work()
    segment = editor.at(show, 24)
    assert segment["speaker_id"] == bruno
    return show, segment, bruno, ada


def analyse_again(editor, show):
    assert editor.call("POST", f"/shows/{show}/analysis", 202)["status"] == "queued"
    assert editor.work() == []


def test_a_confirmation_records_who_made_it_and_outlasts_reanalysis(editor, scene):
    show, segment, bruno, _ = scene
    confirmed = editor.review(segment, bruno)
    assert (confirmed["id"], confirmed["status"], confirmed["confidence"]) == (segment["id"], "confirmed", 1)
    assert (confirmed["review"]["reviewer"], confirmed["scores"]) == ("admin", segment["scores"])
    analyse_again(editor, show)
    assert editor.items(f"/speakers/{bruno}/segments") == [confirmed]


def test_a_rejection_holds_for_that_speaker_only(editor, scene):
    show, segment, bruno, _ = scene
    assert editor.review(segment, None)["status"] == "unknown"
    assert editor.get(f"/speakers/{bruno}")["segment_count"] == 0
    analyse_again(editor, show)
    assert editor.items(f"/speakers/{bruno}/segments", status="named,suggested") == []
    twin = editor.enrol("Bruno", as_name="Bruno's twin")
    editor.work()
    assert editor.get(f"/segments/{segment['id']}")["speaker_id"] == twin


def test_a_reassigned_segment_gets_its_new_speakers_scores(editor, scene):
    _, segment, bruno, ada = scene
    editor.review(segment, ada)
    assert editor.items(f"/speakers/{bruno}/segments") == []
    editor.work()
    [moved] = editor.items(f"/speakers/{ada}/segments")
    assert moved["scores"]["combined"] < segment["scores"]["combined"]


def test_undo_walks_back_to_what_matching_said(editor, scene):
    show, segment, bruno, ada = scene
    states = [editor.timeline(show)]
    for speaker, times in [(bruno, {}), (bruno, {"end": 25.0}), (ada, {}), (None, {})]:
        editor.review(segment, speaker, **times)
        states.append(editor.timeline(show))
    for state in reversed(states[:-1]):
        editor.call("DELETE", f"/segments/{segment['id']}/review")
        assert editor.timeline(show) == state
    assert "no review" in editor.refusal("DELETE", f"/segments/{segment['id']}/review", 404)


def test_a_trim_keeps_its_exact_times_and_frees_the_rest(editor, scene):
    show, segment, bruno, _ = scene
    editor.review(segment, bruno, start=21.111, end=25.5)
    analyse_again(editor, show)
    assert [(s["start"], s["end"]) for s in editor.items(f"/speakers/{bruno}/segments")] == [(21.111, 25.5)]
    assert editor.get(f"/speakers/{bruno}")["seconds"] == 4.389
    assert editor.at(show, 27)["status"] == "unknown"
    assert "end after" in editor.refusal(
        "PUT", f"/segments/{segment['id']}/review", 422, json={"speaker_id": bruno, "end": 3}
    )


def test_an_added_turn_takes_its_time_and_gives_it_back(editor, scene):
    show, segment, bruno, ada = scene
    turn = {"speaker_id": ada, "start": 23, "end": 25}
    added = editor.call("POST", f"/shows/{show}/segments", 201, json=turn)
    assert editor.get(f"/speakers/{bruno}")["seconds"] == pytest.approx(segment["duration"] - 2)
    assert "already has" in editor.refusal("POST", f"/shows/{show}/segments", 409, json=turn)
    assert editor.call("DELETE", f"/segments/{added['id']}/review") is None
    assert editor.items(f"/speakers/{bruno}/segments") == [segment]


def test_only_a_confirmed_segment_becomes_a_sample_and_it_outlives_the_show(editor, scene):
    show, segment, bruno, _ = scene
    assert "confirmed" in editor.refusal("POST", f"/segments/{segment['id']}/sample", 409)
    editor.review(segment, bruno)
    sample = editor.call("POST", f"/segments/{segment['id']}/sample", 202)["id"]
    editor.call("DELETE", f"/shows/{show}")
    assert editor.work() == []
    assert editor.get(f"/samples/{sample}")["speech_seconds"] == pytest.approx(segment["duration"], abs=1.5)


def test_precision_follows_the_last_word_and_a_threshold_can_be_applied(editor, scene):
    _, segment, bruno, _ = scene
    editor.review(segment, None)
    assert editor.get("/reviews/precision")["named"]["precision"] == 0
    editor.review(segment, bruno)
    measured = editor.get("/reviews/precision")
    assert (measured["named"]["reviewed"], measured["named"]["precision"], measured["offer"]) == (1, 1, None)
    assert measured["named"]["at_least"] == pytest.approx(0.2065, abs=1e-4)
    assert editor.call("PUT", "/reviews/threshold", 202, json={"named_confidence": 0.5})["threshold"] == 0.5


def test_the_retuned_threshold_is_the_lowest_that_meets_the_target():
    verdicts = [(0.9, True)] * 30 + [(0.7, False), (0.6, True)] + [(0.5, False)] * 5 + [(0.5, True)]
    assert retune(verdicts, 0.98) == 0.9
    assert retune(verdicts, 0.95) == 0.6
    assert retune(verdicts[:10], 0.95) is None
