import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from app.archive.listings.conventions import Conventions
from app.archive.shows.service import delete_show
from app.archive.speakers.folders import enrol
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.speakers import Speaker
from app.cli.main import commands
from app.core.database import transaction
from app.core.errors import Invalid
from app.core.folders import SpeakerFiles
from app.core.settings import get_settings
from app.core.storage import stored
from app.features.demo import SUITE
from app.features.imports import plan
from app.features.imports.jobs import import_watched_file, watch_folder
from app.jobs import Job, Priority, Run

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
    return [(show.channel_name, show.aired_at and f"{show.aired_at:%Y-%m-%d %H:%M}") for show in shows()]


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
    assert "2 added, 1 duplicate" in run_import(folder)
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


def mark_analysed():
    with transaction() as session:
        for show in session.scalars(select(Show)).all():
            show.status = "ready"
            show.analysis = Analysis(
                engine="classic", model="m", file="f", duration_ms=1, has_video=False, track=1
            )


@pytest.mark.parametrize("copy", ["A copy.opus", "copy.opus", "copy/2011_04_04-RTP1.opus"])
def test_a_copy_that_says_less_is_a_duplicate_in_either_order(folder, client, copy):
    put(folder, "RTP1_20110404_2000.opus", RADIO)
    put(folder, copy, RADIO)
    assert "duplicate (the same recording as show 1" in run_import(folder)
    assert airings() == [("RTP1", "2011-04-04 20:00")]
    client.patch("/api/v1/shows/1", json={"aired_at": "2011-04-05T21:00Z"})
    run_import(folder)
    assert airings() == [("RTP1", "2011-04-05 21:00")]


def test_a_corrected_catalogue_changes_its_shows_and_spares_edits(folder, client):
    def catalogue(*rows):
        text = "file,title,channel,aired_at\n" + "".join(f"news.opus,{row}\n" for row in rows)
        return run_import(folder, "--catalogue", put(folder, "list.csv", text.encode()))

    put(folder, "news.opus")
    catalogue("Nwes,RTP1,2011-04-04 20:00", "Again,RTP2,2011-04-05 01:00")
    assert "1 updated" in catalogue("Again,RTP2,2011-04-05 01:00", "News,TVI,2011-04-04 21:00")
    assert airings() == [("TVI", "2011-04-04 21:00"), ("RTP2", "2011-04-05 01:00")]
    client.patch("/api/v1/shows/1", json={"aired_at": "2011-04-04T21:05Z"})
    assert "show 2 has no row" in catalogue("Late News,TVI,2011-04-04 21:00")
    assert (shows()[0].title, airings()[0], len(shows())) == ("Late News", ("TVI", "2011-04-04 21:05"), 2)


@pytest.mark.parametrize(("suffix", "codec"), [(".mp3", "libmp3lame"), (".m4a", "aac")])
def test_a_retagged_file_stays_its_show(folder, look, suffix, codec):
    def write(*arguments):
        subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], check=True)

    original, watched = folder / f".original{suffix}", folder / f"latest{suffix}"
    write("-i", SUITE / "shows/morning-radio.opus", "-t", "3", "-c:a", codec, original)
    shutil.copy(original, watched)
    look(), look()
    mark_analysed()
    write(
        "-i", original, "-c", "copy", "-metadata", f"title={'News' * 99}", "-movflags", "faststart", watched
    )
    look(), look()
    assert [(show.size_bytes, show.status) for show in shows()] == [(watched.stat().st_size, "ready")]


def test_a_moved_file_stays_its_show(folder, look, client):
    path = put(folder, "RTP1_20110404_2000.opus")
    look(), look()
    mark_analysed()
    path = path.rename(folder / "RTP1_20110404_2100.opus")
    look(), look()
    assert airings() == [("RTP1", "2011-04-04 21:00")]
    client.patch("/api/v1/shows/1", json={"channel": "TVI", "aired_at": "2011-04-04T22:00Z"})
    (folder / "done").mkdir()
    path = path.rename(folder / "done" / path.name)
    look(), look()
    assert (airings(), shows()[0].source) == ([("TVI", "2011-04-04 22:00")], str(path))

    repeat = put(folder, "RTP1_20110405_0100.opus", path.read_bytes())
    os.utime(repeat, (1, 1))
    path.unlink()
    look(), look()
    assert len(shows()) == 2


def test_a_preallocated_file_stays_one_show_as_it_is_filled(folder, look):
    for filled in (20_000, 90_000, len(RADIO)):
        put(folder, "latest.opus", RADIO[:filled].ljust(len(RADIO), b"\0"))
        look(), look()
        assert [show.status for show in shows()] == ["queued"]
        mark_analysed()


def test_matching_a_catalogue_takes_work_in_proportion(folder, monkeypatch):
    paths = [put(folder, f"{day}/news.opus", b"x") for day in range(200)]
    rows = "file,title\n" + "".join(f"{day}/news.opus,{day}\n" for day in range(200))
    keyed, key = [], plan._key
    monkeypatch.setattr(plan, "_key", lambda text: keyed.append(text) or key(text))
    catalogue = put(folder, "list.csv", rows.encode())
    found = plan.plan_import(folder, Conventions(ZoneInfo("UTC")), catalogue, [catalogue]).recordings
    assert {each.path: each.stated[0].title for each in found} == {path: path.parent.name for path in paths}
    assert len(keyed) < 30 * len(paths)


def test_imports_of_speakers_side_by_side_add_each_once(folder, session):
    files = SpeakerFiles([put(folder, "sample.opus")])
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(enrol, ["Dũng", "Dung"] * 3, [files] * 6))
    speakers = session.scalars(select(Speaker))
    assert sorted((speaker.name, len(speaker.samples)) for speaker in speakers) == [("Dung", 1), ("Dũng", 1)]
