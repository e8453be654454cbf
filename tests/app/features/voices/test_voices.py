import shutil

import numpy as np
import pytest

from app.core.settings import get_settings
from app.features.demo import SUITE


@pytest.fixture
def shows(neural):
    """Bruno, Cora and a stranger are in both; only Cora is enrolled."""
    neural.enrol("Cora")
    shows = neural.upload(neural.news), neural.upload()
    neural.work()
    return shows


def search(editor, path):
    started = editor.call(
        "POST", "/voice-searches?wait=0", 202, files={"file": (path.name, path.read_bytes())}
    )
    editor.work()
    return editor.get(f"/voice-searches/{started['id']}")


def test_recurring_voices_are_ranked_and_naming_one_names_all_of_it(neural, shows):
    bruno, stranger = neural.items("/voices")
    assert (bruno["seconds"], stranger["seconds"]) == pytest.approx((31, 17.6), abs=2)
    assert {segment["show_id"] for segment in bruno["examples"]} == set(shows)
    heard = {segment["id"] for segment in neural.items(f"/voices/{bruno['id']}/segments")}
    speaker = neural.call("POST", f"/voices/{bruno['id']}/name", 202, json={"name": "Bruno"})["id"]
    assert neural.work() == []
    assert {segment["id"] for segment in neural.items(f"/speakers/{speaker}/segments")} == heard
    assert neural.items("/voices") == [stranger]


def test_a_stretch_of_a_show_enrols_a_speaker(neural, shows):
    stretch = {"start": 43.5, "end": 52.5, "name": "The stranger"}
    sample = neural.call("POST", f"/shows/{shows[0]}/enrolments", 202, json=stretch)
    neural.work()
    assert neural.at(shows[1], 15)["speaker_id"] == sample["speaker_id"]


def test_search_says_who_and_where(neural, shows):
    found = search(neural, SUITE / "speakers/Cora Mirage/sample-1.opus")
    assert [speaker["name"] for speaker in found["speakers"]] == ["Cora Mirage"]
    found = search(neural, SUITE / "speakers/Duncan Myth/sample-1.opus")
    assert found["speakers"] == []
    assert [hit["segment"] for hit in found["hits"]] == [neural.at(shows[0], 58)]
    assert search(neural, SUITE / "shows/morning-radio.rttm")["status"] == "failed"
    assert list((get_settings().data / "tmp/searches").iterdir()) == []


def test_deleting_shows_erases_their_voiceprints(neural, shows):
    for show in shows:
        neural.call("DELETE", f"/shows/{show}")
        assert neural.items("/voices") == []
    matrices = [np.fromfile(path, np.int8) for path in (get_settings().data / "matrices").iterdir()]
    assert [(matrix.size > 0, matrix.any()) for matrix in matrices] == [(True, False)] * 2


def test_a_lost_matrix_is_rebuilt(neural, shows):
    clip = SUITE / "speakers/Duncan Myth/sample-1.opus"
    before = search(neural, clip)["hits"]
    shutil.rmtree(get_settings().data / "matrices")
    assert search(neural, clip)["hits"] == before != []


def test_an_attempt_that_broke_off_does_not_part_a_voice_from_its_group(neural, monkeypatch):
    neural.upload(neural.news)
    neural.work()
    with monkeypatch.context() as patch:
        patch.setattr("app.pipeline.analysis.publishing.write_show", lambda *arguments: 1 / 0)
        show = neural.upload()
        assert len(neural.work()) == 1
    neural.call("POST", f"/shows/{show}/analysis")
    neural.work()
    assert len(neural.items("/voices")) == 3
