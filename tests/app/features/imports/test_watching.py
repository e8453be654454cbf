from datetime import timedelta

from sqlalchemy import select, update

from app.core.database import now
from app.core.folders import stamp_of
from app.features.imports import watching
from app.features.imports.jobs import forget_missing_files, watch_folder
from app.features.imports.tables import SeenFile


def test_a_round_takes_a_share_of_a_large_tree_and_misses_no_change(tmp_path, monkeypatch):
    for n in range(1000):
        (folder := tmp_path / f"{n % 250}").mkdir(exist_ok=True)
        (folder / f"{n}.ts").touch()
    watcher, stats = watching.Watcher(tmp_path), []
    assert len(list(watcher.look())) == 1000
    monkeypatch.setattr(watching, "stamp_of", lambda path: stats.append(path) or stamp_of(path))

    def rounds(count):
        return {path: stamp for _ in range(count) for path, stamp in watcher.look()}

    rounds(1)
    assert len(stats) <= 201
    (new := tmp_path / "new/deep/a.ts").parent.mkdir(parents=True)
    new.touch()
    assert new in rounds(1)
    (inner := tmp_path / "7/b.ts").touch()
    assert inner in rounds(3)
    (grown := tmp_path / "9/9.ts").write_bytes(b"more")
    assert rounds(11)[grown].startswith("4 ")
    assert all(grown in rounds(1) for _ in range(3))


def test_the_record_of_a_file_that_is_gone_expires(session, configure, tmp_path):
    def remembered_after_a_month():
        forget_missing_files()
        missing = update(SeenFile).where(SeenFile.missing_since.is_not(None))
        session.execute(missing.values(missing_since=now() - timedelta(days=31)))
        session.commit()
        forget_missing_files()
        return {seen.location.name for seen in session.scalars(select(SeenFile))}

    configure(watch_folder=tmp_path)
    for name in "ab":
        (tmp_path / name).touch()
    watch_folder()
    (tmp_path / "a").unlink()
    assert remembered_after_a_month() == {"b"}
    (tmp_path / "b").unlink()  # as if the disk were not mounted
    assert remembered_after_a_month() == {"b"}
