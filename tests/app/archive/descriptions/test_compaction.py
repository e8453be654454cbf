from app.archive.descriptions import contested
from app.archive.descriptions.jobs import compact_matrices
from app.archive.descriptions.matrices import CENTRES, EVIDENCE, Matrix
from app.core.database import lock
from tests.recordings import ffmpeg


def test_matrices_shrink_and_their_rows_still_lead_to_the_right_segments(neural, monkeypatch, tmp_path):
    monkeypatch.setattr(contested, "FEW_SHOWS", 0)
    news, radio = neural.upload(neural.news), neural.upload()
    neural.work()
    voices = [segment["voice_id"] for segment in neural.timeline(radio)]
    neural.call("DELETE", f"/shows/{news}", 204)
    before = len(EVIDENCE), len(CENTRES)
    compact_matrices()
    assert (len(EVIDENCE), len(CENTRES)) == (len(voices), len(set(voices))) < before

    bruno = neural.enrol("Bruno")
    assert neural.work() == []
    assert [each["speaker_id"] for each in neural.timeline(radio)].count(bruno) == 1
    assert neural.at(radio, 24)["speaker_id"] == bruno

    ffmpeg("-i", neural.radio, "-ar 16000", again := tmp_path / "again.wav")
    later = neural.upload(again)
    neural.work()
    assert neural.at(later, 24)["voice_id"] == neural.at(radio, 24)["voice_id"]
    new = neural.upload(neural.news)
    neural.work()
    fresh = {segment["voice_id"] for segment in neural.timeline(new)} - {None, *voices}
    assert min(fresh) > before[1]


def test_no_row_moves_while_matching_follows_a_change(neural):
    news, _ = neural.upload(neural.news), neural.upload()
    neural.work()
    neural.call("DELETE", f"/shows/{news}", 204)
    neural.call("POST", "/archive/matching", 202)
    before = len(EVIDENCE)
    compact_matrices()
    assert len(EVIDENCE) == before


def test_deleting_a_speaker_scans_the_archive_before_it_takes_the_lock(neural, monkeypatch):
    monkeypatch.setattr(contested, "FEW_SHOWS", 0)
    bruno, _ = neural.enrol("Bruno"), neural.upload()
    neural.work()
    steps = []

    def noting(step, function):
        return lambda *arguments: steps.append(step) or function(*arguments)

    monkeypatch.setattr(Matrix, "blocks", noting("scan", Matrix.blocks))
    monkeypatch.setattr("app.archive.tables.archive.lock", noting("lock", lock))
    neural.call("DELETE", f"/speakers/{bruno}", 204)
    assert steps == ["scan", *["lock"] * (len(steps) - 1)]
    assert [path.suffix for path in EVIDENCE.path.parent.iterdir()].count(".npy") == 1
