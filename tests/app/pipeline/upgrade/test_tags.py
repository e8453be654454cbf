from dataclasses import replace

import pytest
from alembic import command

from app.core.database import connect
from app.core.migrate import alembic_config, migrate
from celebvoices.matching.gallery import SpeakerModel
from celebvoices.voices import tags
from celebvoices.voices.description import Description, SampleDescription
from tests.old_archives import METHOD_1, unpack


@pytest.mark.parametrize(
    ("network", "engines"), [("VOICE", ["neural"]), ("SEGMENTATION", ["classic", "neural"])]
)
def test_a_tag_changes_with_the_networks_that_its_engine_runs(network, engines, monkeypatch):
    before = {engine: tags.model_tag(engine, None) for engine in ("classic", "neural")}
    monkeypatch.setattr(tags, network, replace(getattr(tags, network), sha256="0" * 64))
    assert [name for name, tag in before.items() if tags.model_tag.__wrapped__(name, None) != tag] == engines
    assert tags.read_tag("neural-0123456789ab") == "neural-0123456789ab-057ee564-aa3cfc16"


def test_the_tags_in_old_files_are_todays(tmp_path):
    data = unpack(METHOD_1, tmp_path)
    kinds = {"descriptions": Description, "samples": SampleDescription, "models": SpeakerModel}
    found = [
        kind.load(path).model for folder, kind in kinds.items() for path in (data / folder).glob("*.npz")
    ]
    assert found == [tags.model_tag("neural", None)] * 4


def test_the_migration_rewrites_the_tags_of_any_background(empty_database_url, tmp_path):
    database = connect(empty_database_url or f"sqlite:///{tmp_path / 'old.db'}")
    command.upgrade(alembic_config(database), "0006")
    old = ["classic-0123456789ab", "neural-ba9876543210"]
    with database.begin() as connection:
        connection.exec_driver_sql(f"INSERT INTO archive (id, model, version) VALUES (1, '{old[1]}', 0)")
        for tag in old:
            connection.exec_driver_sql(
                "INSERT INTO analyses (engine, model, file, duration_ms, has_video, track, live_tracks, "
                f"notes, created_at, row_count, voices) VALUES ('', '{tag}', '', 1, false, 1, '[]', '[]', "
                "'2026-01-01', 0, '[]')"
            )
    migrate(database)
    with database.connect() as connection:
        analyses = connection.exec_driver_sql("SELECT model, method FROM analyses ORDER BY id").all()
        archive = connection.exec_driver_sql("SELECT model, method FROM archive").one()
    database.dispose()
    assert analyses == [("classic-0123456789ab-057ee564", 1), ("neural-ba9876543210-057ee564-aa3cfc16", 1)]
    assert (archive, [tag for tag, _ in analyses]) == (analyses[1], list(map(tags.read_tag, old)))
