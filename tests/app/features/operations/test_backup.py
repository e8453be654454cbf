import io
import tarfile

import pytest

from app.core.database import get_database
from app.core.errors import Conflict, Invalid
from app.core.settings import get_settings
from app.features.operations import backup
from app.features.operations.backup import back_up, restore
from app.features.operations.doctor import check_files

LISTS = ("speakers", "shows", "segments", "reviews", "groups", "jobs", "users", "tokens", "shares", "archive")


def answers(client):
    urls = [f"/api/v1/{name}" for name in (*LISTS, "reports/speaking-time.csv", "speakers/1/samples")]
    urls += ["/api/v1/speakers/1/photo", "/api/v1/shows/1/export.json", "/media/shows/1"]
    return {url: client.get(url).raise_for_status().content for url in urls}


def test_a_backup_restores_to_identical_answers(
    demo_archive, client, configure, empty_database_url, tmp_path, monkeypatch
):
    segment_id = client.get("/api/v1/shows/1/segments").json()["items"][0]["id"]
    for speaker_id in (1, 2):
        client.put(
            f"/api/v1/segments/{segment_id}/review", json={"speaker_id": speaker_id}
        ).raise_for_status()
    gone = client.post("/api/v1/speakers", json={"name": "Gone"}).json()["id"]
    client.delete(f"/api/v1/speakers/{gone}")
    before = answers(client)
    folders = {path.name for path in get_settings().data.iterdir() if path.is_dir()}
    assert folders <= {*backup.RECORDS, *backup.MEDIA, "tmp", "cache"}

    save_snapshot = backup.save_snapshot

    def save_while_a_user_deletes(frozen, path):
        client.delete("/api/v1/shows/1").raise_for_status()
        save_snapshot(frozen, path)

    monkeypatch.setattr(backup, "save_snapshot", save_while_a_user_deletes)
    file = back_up(tmp_path)
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(Conflict, match="not empty"):
        restore(file)

    for number, url in enumerate({empty_database_url, ""}):
        configure(data=tmp_path / f"restored-{number}", database_url=url)
        restore(file)
        assert answers(client) == before
        assert [verdict for verdict, _ in check_files()] == ["ok"]
        assert client.post("/api/v1/speakers", json={"name": "New"}).json()["id"] > gone
        get_database().dispose()


def test_a_backup_that_is_cut_short_restores_nothing(database, tmp_path):
    (photo := get_settings().folder("photos") / "a.jpg").write_bytes(bytes(1000))
    file = back_up(tmp_path / "backup.tar")
    photo.unlink()
    whole = file.read_bytes()
    for size in (0, 2560, len(whole) // 2):
        file.write_bytes(whole[:size])
        with pytest.raises(Invalid, match="not a whole backup"):
            restore(file)
    assert not photo.exists()


def test_a_backup_cannot_write_outside_the_data_folder(database, tmp_path):
    with tarfile.open(tmp_path / "backup.tar", "w") as tar:
        tar.addfile(tarfile.TarInfo("photos/../../../outside"), io.BytesIO())
    with pytest.raises(Invalid, match="outside"):
        restore(tmp_path / "backup.tar")
