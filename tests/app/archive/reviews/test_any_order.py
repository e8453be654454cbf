import random
from itertools import pairwise

import pytest


def outline(segments):
    return [(s["start"], s["end"], s["speaker_id"], s["status"]) for s in segments]


@pytest.mark.parametrize("seed", range(2))
def test_any_reviews_keep_the_totals_right_and_can_all_be_undone(editor, seed):
    speakers, show = [editor.enrol("Bruno"), editor.enrol("Cora")], editor.upload()
    editor.work()
    original, draw = outline(editor.timeline(show)), random.Random(seed)
    for _ in range(25):
        segment, start = draw.choice(editor.timeline(show)), draw.randrange(26)
        review = f"/segments/{segment['id']}/review"
        moved = {
            "start": max(0, segment["start"] + draw.randint(-3, 3)),
            "end": segment["end"] + draw.randint(-3, 3),
        }
        turn = {"start": start, "end": start + 3, "overlaps": draw.random() < 0.3}
        method, path, body = draw.choice(
            [
                ("PUT", review, {"speaker_id": draw.choice([None, *speakers])}),
                ("PUT", review, {"speaker_id": draw.choice(speakers), **moved}),
                ("POST", f"/shows/{show}/segments", {"speaker_id": draw.choice(speakers), **turn}),
                ("DELETE", review, None),
            ]
        )
        answer = editor.client.request(method, f"/api/v1{path}", json=body)
        assert answer.status_code in (200, 201, 404, 409, 422), answer.text
        if draw.random() < 0.2:
            assert editor.work() == []
        timeline = editor.timeline(show)
        for speaker in speakers:
            theirs = [s for s in timeline if s["speaker_id"] == speaker and s["status"] != "suggested"]
            assert editor.get(f"/speakers/{speaker}")["seconds"] == pytest.approx(
                sum(s["duration"] for s in theirs)
            )
            assert all(one["end"] <= other["start"] for one, other in pairwise(theirs)), outline(timeline)
    while reviewed := [s for s in editor.timeline(show) if s["review"]]:
        editor.call("DELETE", f"/segments/{max(reviewed, key=lambda s: s['review']['id'])['id']}/review")
    editor.work()
    assert outline(editor.timeline(show)) == original
