import pytest

from app.core.settings import get_settings
from app.features.demo import SUITE


def files(*folders):
    return [path for folder in folders for path in (get_settings().data / folder).glob("*")]


def test_search_ignores_case_accents_and_order(editor):
    for name in ["José Sócrates", "António Costa", "Lech Wałęsa", "100% Zé"]:
        editor.call("POST", "/speakers", 201, json={"name": name})
    for words, found in [("socrates JOSE", 1), ("ANTÓNIO", 1), ("walesa", 1), ("%", 1), ("s", 3), ("_", 0)]:
        assert len(editor.items("/speakers", q=words)) == found, words


def test_a_speaker_is_in_one_group_at_a_time(editor):
    spells = [{"group": "PS", "last_day": "2011-06-20"}, {"group": "Livre", "first_day": "2011-06-21"}]
    speaker = editor.call("POST", "/speakers", json={"name": "Zé", "role": "MP", "memberships": spells})
    editor.call("POST", "/speakers", json={"name": "Ana", "memberships": [{"group": "ps"}]})
    livre, ps = editor.items("/groups")
    assert [len(editor.items("/speakers", group_id=group["id"])) for group in (livre, ps)] == [1, 2]
    spells[1]["first_day"] = "2011-06-20"
    assert "overlap" in editor.refusal(
        "PATCH", f"/speakers/{speaker['id']}", 422, json={"memberships": spells}
    )
    edited = editor.call("PATCH", f"/speakers/{speaker['id']}", json={"role": None})
    assert edited == speaker | {"role": None}


def test_a_photo_is_a_picture_or_a_frame_of_the_speakers_own(editor, run_jobs):
    bruno, show = editor.enrol("Bruno"), editor.upload(editor.news)
    run_jobs()
    path = f"/speakers/{bruno}/photo"
    assert "not a picture" in editor.refusal("PUT", path, 422, files={"file": ("a.jpg", b"<svg/>")})
    first = editor.call("PUT", path, files={"file": (SUITE / "photos/Bruno Figment.jpg").read_bytes()})[
        "photo_url"
    ]
    assert "not one of" in editor.refusal(
        "PUT", f"{path}/frame", 422, json={"segment_id": editor.at(show, 6)["id"]}
    )
    second = editor.call("PUT", f"{path}/frame", json={"segment_id": editor.at(show, 20)["id"]})["photo_url"]
    assert first != second and len(files("photos")) == 1
    assert editor.client.get(second).headers["content-type"] == "image/jpeg"


def test_deleting_a_speaker_erases_their_files_at_once(editor):
    bruno, show = editor.enrol("Bruno"), editor.upload()
    editor.work()
    editor.review(segment := editor.at(show, 24), bruno)
    editor.call("DELETE", f"/speakers/{bruno}", 204)
    assert files("samples", "models") == []
    assert editor.get(f"/segments/{segment['id']}")["status"] == "unknown"
    assert editor.work() == []


def test_deleting_the_last_sample_takes_the_names_back(editor):
    bruno, _ = editor.enrol("Bruno"), editor.upload()
    editor.work()
    counts = []
    for sample in editor.items(f"/speakers/{bruno}/samples"):
        editor.call("DELETE", f"/samples/{sample['id']}", 204)
        assert editor.work() == []
        counts.append(len(editor.items(f"/speakers/{bruno}/segments", status="named,suggested")))
    assert counts == [1, 0]
    assert files("samples", "models") == []


@pytest.mark.parametrize("erase", [False, True])
def test_erased_descriptions_do_not_find_the_voice_again(neural, erase):
    bruno, cora, _ = neural.enrol("Bruno"), neural.enrol("Cora"), neural.upload()
    neural.work()
    neural.call("DELETE", f"/speakers/{bruno}", 204, params={"erase_descriptions": erase})
    again = neural.enrol("Bruno")
    assert neural.work() == []
    assert [neural.get(f"/speakers/{speaker}")["segment_count"] for speaker in (again, cora)] == [
        not erase,
        1,
    ]


def test_merging_brings_samples_segments_and_reviews_together(neural):
    one, other = neural.enrol("Bruno", samples=[1]), neural.enrol("Bruno", "B. Figment", samples=[2])
    show = neural.upload(neural.news)
    neural.work()
    assert "Bruno Figment" in neural.items(f"/speakers/{other}/samples")[0]["notes"][0]
    neural.review(neural.at(show, 20), other)
    neural.call("POST", f"/speakers/{one}/merge", json={"source_id": other})
    assert [sample["notes"] for sample in neural.items(f"/speakers/{one}/samples")] == [[], []]
    assert neural.work() == []
    assert [s["status"] for s in neural.items(f"/speakers/{one}/segments")] == ["confirmed", "named"]
    assert [sample["notes"] for sample in neural.items(f"/speakers/{one}/samples")] == [[], []]
    neural.call("GET", f"/speakers/{other}", 404)


def test_a_sample_of_somebody_else_is_flagged(neural):
    bruno = neural.enrol("Bruno")
    neural.sample(bruno, SUITE / "speakers/Cora Mirage/sample-1.opus")
    neural.work()
    assert [sample["unlike_own"] for sample in neural.items(f"/speakers/{bruno}/samples")] == [
        False,
        False,
        True,
    ]


def test_accents_tell_people_groups_and_channels_apart(editor):
    for name in ("Peña", "Pena"):
        editor.call("POST", "/speakers", 201, json={"name": name, "memberships": [{"group": name}]})
        editor.upload(channel=name)
    assert [len(editor.items(path)) for path in ("/groups", "/channels")] == [2, 2]
    assert len(editor.items("/speakers", q="pena")) == 2
    assert "Peña is a speaker already" in editor.refusal("POST", "/speakers", 409, json={"name": "PEÑA"})
    editor.refusal("PATCH", "/speakers/2", 409, json={"name": "Peña"})


def test_a_namesake_cannot_cancel_a_speakers_time(neural):
    bruno, show = neural.enrol("Bruno", samples=[1]), neural.upload()
    neural.work()
    seconds = neural.get(f"/speakers/{bruno}")["seconds"]
    stretch = {"name": "bruno figment", "start": 20, "end": 28}
    assert "speaker already" in neural.refusal("POST", f"/shows/{show}/enrolments", 409, json=stretch)
    other = neural.call("POST", "/speakers", json={"name": "Bruno Figment", "namesake": True})["id"]
    assert "has no sample" in neural.client.get(f"/speakers/{other}").text
    sample = neural.sample(other, SUITE / "speakers/Bruno Figment/sample-2.opus")
    neural.work()
    assert "voice of the other Bruno Figment" in neural.get(f"/samples/{sample}")["error"]
    assert neural.get(f"/speakers/{bruno}")["seconds"] == seconds > 0

    neural.call("POST", f"/speakers/{bruno}/merge", json={"source_id": other})
    assert neural.get(f"/samples/{sample}")["notes"] == []
    neural.work()
    assert neural.get(f"/samples/{sample}")["status"] == "ready"
