from sqlalchemy import select

from app.archive.tables.shows import Show
from app.features.demo import SUITE
from app.features.demo.service import load_demo


def test_the_demo_is_small():
    assert sum(path.stat().st_size for path in SUITE.rglob("*")) < 5_000_000


def test_the_demo_names_the_speakers_and_not_the_stranger(demo_archive, client, session):
    load_demo()  # a second start adds nothing
    speakers = {each["id"]: each["name"] for each in client.get("/api/v1/speakers").json()["items"]}
    shows = session.scalars(select(Show)).all()
    assert (len(speakers), len(shows)) == (4, 2)
    for show in shows:
        segments = client.get("/api/v1/segments", params={"show_id": show.id}).json()["items"]
        for turn in (SUITE / "shows" / show.filename).with_suffix(".rttm").read_text().splitlines():
            _, _, _, start, length, _, _, name, *_ = turn.split()
            middle = float(start) + float(length) / 2
            named = [
                speakers[each["speaker_id"]] for each in segments if each["start"] <= middle < each["end"]
            ]
            assert named == ([] if name == "stranger" else [name.replace("_", " ")]), turn
