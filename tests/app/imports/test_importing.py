import os
import shutil

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from app.cli.main import commands
from app.database import transaction
from app.demo import SUITE
from app.errors import Invalid
from app.imports.jobs import import_watched_file, watch_folder
from app.jobs import Job, Priority, Run
from app.settings import get_settings
from app.shows.models import Analysis, Show
from app.shows.service import delete_show
from app.speakers.models import Speaker
from app.storage import stored

RADIO = (SUITE / "shows/morning-radio.opus").read_bytes()


@pytest.fixture
def folder(database, tmp_path):
    return tmp_path


def put(folder, name, content=None):
    (path := folder / name).parent.mkdir(exist_ok=True)
    path.write_bytes(content or RADIO + os.fsencode(name))
    return path


def run_import(*arguments, exit_code=0):
    result = CliRunner().invoke(commands, ["import", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def shows():
    with transaction() as session:
        return session.scalars(select(Show).order_by(Show.id)).all()


def airings():
    return [(show.channel, show.aired_at and f"{show.aired_at:%Y-%m-%d %H:%M}") for show in shows()]


def test_a_folder_is_imported_in_place_once(folder, client):
    original = put(folder, "april/2011_04_04-Telejornal-1.OPUS")
    put(folder, "03-04-2011-TVI.dat")
    put(folder, "notes.txt", b"Not a recording")
    put(folder, "later.mp4.part")
    output = run_import(folder, "--zone", "Europe/Lisbon")

    assert airings() == [("TVI", None), ("Telejornal", "2011-04-03 23:00")]
    assert "could have the day or the month first" in output
    assert "notes.txt: left out" in output
    assert shows()[1].source == str(original)
    assert not list(get_settings().data.glob("shows/*"))

    client.patch(f"/api/v1/shows/{shows()[1].id}", json={"aired_at": "2011-04-04T20:00Z"})
    assert "2 already there" in run_import(folder)
    client.delete(f"/api/v1/shows/{shows()[1].id}")
    assert original.read_bytes().startswith(RADIO)


def test_an_upload_goes_ahead_of_the_backlog(folder, client, session):
    put(folder, "old.opus")
    run_import(folder)
    client.post("/api/v1/shows", files={"file": ("today.opus", RADIO)})
    assert list(session.scalars(select(Job.label).order_by(Job.priority))) == ["today", "old"]


def test_the_same_bytes_are_one_show_unless_aired_again(folder):
    for name in ("a/2011_04_04-RTP1.opus", "b/2011_04_04-RTP1.opus", "c/2011_04_05-RTP1.opus"):
        put(folder, name, RADIO)
    assert "2 added, 1 already there" in run_import(folder)
    assert airings() == [("RTP1", "2011-04-04 00:00"), ("RTP1", "2011-04-05 00:00")]


def test_a_catalogue_corrects_an_earlier_import_and_lists_repeats(folder):
    put(folder, "one/News.opus")
    put(folder, "two/News.opus")
    run_import(folder)
    rows = "file;title;channel;aired_at\nD:\\tv\\two\\news.opus;Late;TVI;25/04/2011 20:00\n"
    rows += "two/News;;TVI;01/05/2011\n"
    output = run_import(folder, "--catalogue", put(folder, "list.csv", rows.encode()))
    assert airings() == [(None, None), ("TVI", "2011-04-25 20:00"), ("TVI", "2011-05-01 00:00")]
    assert shows()[1].title == "Late"
    assert "has no row in list.csv" in output


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Nwes.opus,2011-04-04", "no recording is named"),
        ("News.opus,2011-04-04", "could be"),
        ("one/News.opus,2011-10-30 01:30", "line 2: .* came twice"),
    ],
)
def test_a_doubtful_catalogue_imports_nothing(folder, row, cause):
    put(folder, "one/News.opus")
    put(folder, "two/News.opus")
    catalogue = put(folder, "list.csv", f"file,date\n{row}".encode())
    with pytest.raises(Invalid, match=cause):
        run_import(folder, "--catalogue", catalogue, "--zone", "Europe/Lisbon")
    assert not shows()


def test_a_name_in_an_old_encoding_is_imported_and_a_huge_file_stops_nothing(folder):
    os.truncate(put(folder, "huge.mxf"), 51 * 10**9)
    original = put(folder, os.fsdecode("Notícias.opus".encode("latin-1")))
    assert "limit of 50 GB" in run_import(folder, exit_code=1)
    [show] = shows()
    assert original.samefile(stored(show.source))


def test_a_folder_of_speakers_is_enrolled_once(folder, session):
    shutil.copytree(SUITE / "speakers/Ada Fable", folder / "Ada Fable")
    shutil.copy(SUITE / "photos/Ada Fable.jpg", folder / "Ada Fable")
    put(folder, "Zé.opus")
    run_import("--speakers", folder)
    run_import("--speakers", folder)
    speakers = session.scalars(select(Speaker).order_by(Speaker.name))
    assert [(s.name, len(s.samples), bool(s.photo)) for s in speakers] == [
        ("Ada Fable", 2, True),
        ("Zé", 1, False),
    ]


@pytest.fixture
def look(folder, configure):
    """One round of the watcher, with its imports but not the analyses that they queue."""
    configure(watch_folder=folder, watch_settle_seconds=1e-6)

    def look():
        watch_folder()
        with transaction() as session:
            jobs = session.scalars(select(Job).filter_by(kind="import")).all()
            for job in jobs:
                session.delete(job)
        for job in jobs:
            import_watched_file(Run(job))

    return look


def test_a_watched_file_waits_until_it_stops_changing(folder, look, configure, session):
    for size in (1000, 2000, 3000):
        put(folder, "RTP1_20110404_2000.opus", RADIO[:size])
        look()
    configure(watch_settle_seconds=3600)
    look()
    assert not shows()
    configure(watch_settle_seconds=1e-6)
    look()
    assert airings() == [("RTP1", "2011-04-04 20:00")]
    assert session.scalar(select(Job.priority)) == Priority.NORMAL

    delete_show(session, shows()[0].id)
    session.commit()
    look(), look()
    assert not shows()


@pytest.mark.parametrize(
    ("content", "sizes"),
    [(RADIO, [len(RADIO)]), (RADIO[::-1], [90_000, len(RADIO)])],
    ids=["grown", "another"],
)
def test_a_file_that_grows_after_a_pause_stays_one_show(folder, look, session, content, sizes):
    put(folder, "latest.opus", RADIO[:90_000])
    look(), look()
    show = session.scalar(select(Show))
    show.analysis = Analysis(engine="classic", model="m", file="f", duration_ms=1, has_video=False, track=1)
    show.status = "ready"
    session.commit()
    put(folder, "latest.opus", content)
    look(), look()
    assert [show.size_bytes for show in shows()] == sizes
    assert shows()[-1].status == "queued"
