import pytest

from app.reviews.precision import retune


@pytest.fixture
def scene(desk):
    """The radio show, Bruno's segment in it, Bruno, and Ada, who is not in it."""
    bruno, ada, show = desk.enrol("Bruno"), desk.enrol("Ada"), desk.upload()
    desk.work()
    segment = desk.at(show, 24)
    assert segment["speaker_id"] == bruno
    return show, segment, bruno, ada


def analyse_again(desk, show):
    assert desk.call("POST", f"/shows/{show}/analysis", 202)["status"] == "queued"
    assert desk.work() == []


def test_a_confirmation_records_who_made_it_and_outlasts_reanalysis(desk, scene):
    show, segment, bruno, _ = scene
    confirmed = desk.review(segment, bruno)
    assert (confirmed["id"], confirmed["status"], confirmed["confidence"]) == (segment["id"], "confirmed", 1)
    assert (confirmed["review"]["reviewer"], confirmed["scores"]) == ("admin", segment["scores"])
    analyse_again(desk, show)
    assert desk.items(f"/speakers/{bruno}/segments") == [confirmed]


def test_a_rejection_holds_for_that_speaker_only(desk, scene):
    show, segment, bruno, _ = scene
    assert desk.review(segment, None)["status"] == "unknown"
    assert desk.get(f"/speakers/{bruno}")["segment_count"] == 0
    analyse_again(desk, show)
    assert desk.items(f"/speakers/{bruno}/segments", status="named,suggested") == []
    twin = desk.enrol("Bruno", as_name="Bruno's twin")
    desk.work()
    assert desk.get(f"/segments/{segment['id']}")["speaker_id"] == twin


def test_a_reassigned_segment_gets_its_new_speakers_scores(desk, scene):
    _, segment, bruno, ada = scene
    desk.review(segment, ada)
    assert desk.items(f"/speakers/{bruno}/segments") == []
    desk.work()
    [moved] = desk.items(f"/speakers/{ada}/segments")
    assert moved["scores"]["combined"] < segment["scores"]["combined"]


def test_undo_walks_back_to_what_matching_said(desk, scene):
    show, segment, bruno, ada = scene
    states = [desk.timeline(show)]
    for speaker, times in [(bruno, {}), (bruno, {"end": 25.0}), (ada, {}), (None, {})]:
        desk.review(segment, speaker, **times)
        states.append(desk.timeline(show))
    for state in reversed(states[:-1]):
        desk.call("DELETE", f"/segments/{segment['id']}/review")
        assert desk.timeline(show) == state
    assert "no review" in desk.refusal("DELETE", f"/segments/{segment['id']}/review", 404)


def test_a_trim_keeps_its_exact_times_and_frees_the_rest(desk, scene):
    show, segment, bruno, _ = scene
    desk.review(segment, bruno, start=21.111, end=25.5)
    analyse_again(desk, show)
    assert [(s["start"], s["end"]) for s in desk.items(f"/speakers/{bruno}/segments")] == [(21.111, 25.5)]
    assert desk.get(f"/speakers/{bruno}")["seconds"] == 4.389
    assert desk.at(show, 27)["status"] == "unknown"
    assert "end after" in desk.refusal(
        "PUT", f"/segments/{segment['id']}/review", 422, json={"speaker_id": bruno, "end": 3}
    )


def test_an_added_turn_takes_its_time_and_gives_it_back(desk, scene):
    show, segment, bruno, ada = scene
    turn = {"speaker_id": ada, "start": 23, "end": 25}
    added = desk.call("POST", f"/shows/{show}/segments", 201, json=turn)
    assert desk.get(f"/speakers/{bruno}")["seconds"] == pytest.approx(segment["duration"] - 2)
    assert "already has" in desk.refusal("POST", f"/shows/{show}/segments", 409, json=turn)
    assert desk.call("DELETE", f"/segments/{added['id']}/review") is None
    assert desk.items(f"/speakers/{bruno}/segments") == [segment]


def test_only_a_confirmed_segment_becomes_a_sample_and_it_outlives_the_show(desk, scene):
    show, segment, bruno, _ = scene
    assert "confirmed" in desk.refusal("POST", f"/segments/{segment['id']}/sample", 409)
    desk.review(segment, bruno)
    sample = desk.call("POST", f"/segments/{segment['id']}/sample", 202)["id"]
    desk.call("DELETE", f"/shows/{show}")
    assert desk.work() == []
    assert desk.get(f"/samples/{sample}")["speech_seconds"] == pytest.approx(segment["duration"], abs=1.5)


def test_precision_follows_the_last_word_and_a_threshold_can_be_applied(desk, scene):
    _, segment, bruno, _ = scene
    desk.review(segment, None)
    assert desk.get("/reviews/precision")["named"]["precision"] == 0
    desk.review(segment, bruno)
    measured = desk.get("/reviews/precision")
    assert (measured["named"]["reviewed"], measured["named"]["precision"], measured["offer"]) == (1, 1, None)
    assert measured["named"]["at_least"] == pytest.approx(0.2065, abs=1e-4)
    assert desk.call("PUT", "/reviews/threshold", 202, json={"named_confidence": 0.5})["threshold"] == 0.5


def test_the_retuned_threshold_is_the_lowest_that_meets_the_target():
    verdicts = [(0.9, True)] * 30 + [(0.7, False), (0.6, True)] + [(0.5, False)] * 5 + [(0.5, True)]
    assert retune(verdicts, 0.98) == 0.9
    assert retune(verdicts, 0.95) == 0.6
    assert retune(verdicts[:10], 0.95) is None
