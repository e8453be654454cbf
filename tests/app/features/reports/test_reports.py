import csv
import io

import pytest
from sqlalchemy import delete

from app.archive.tables.sheets import Sheet
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from celebvoices.base.messages import Message
from tests.airings import AWKWARD_NAME, air, enrol

REPORT = "/api/v1/reports/speaking-time"
NO_SAMPLE = "speaker without a usable sample"


def table(client, *by, **filters):
    """{names: total seconds}, after checking that each row opens to segments that add up to it."""
    response = client.get(REPORT, params={"by": by, **filters})
    assert response.status_code == 200, response.text
    rows = response.json()["items"]
    for row in rows:
        segments = client.get(row["segments_url"]).json()["items"]
        assert sum(segment["seconds"] for segment in segments) == pytest.approx(row["total_seconds"])
    return {"|".join(str(row[name]) for name in by): row["total_seconds"] for row in rows}


def join(client, speaker, *spells):
    memberships = [dict(zip(("group", "first_day", "last_day"), spell, strict=True)) for spell in spells]
    client.patch(f"/api/v1/speakers/{speaker}", json={"memberships": memberships}).raise_for_status()


def test_the_plain_csv_has_all_counted_time_and_nothing_else(client):
    ana, ze = enrol("Ana"), enrol(AWKWARD_NAME)
    air(
        [
            (ana, 0, 10, "named"),
            (ze, 5, 12.5, "confirmed"),
            (ze, 20, 30, "suggested"),
            (None, 30, 40, "unknown"),
        ]
    )
    air([(ana, 0, 4, "confirmed")], "2011-04-04T20:00+01:00")
    response = client.get(f"{REPORT}.csv")
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    assert list(csv.reader(io.StringIO(response.content.decode("utf-8-sig")))) == [
        ["speaker_id", "speaker", "confirmed_seconds", "automatic_seconds", "total_seconds", "incomplete"],
        [str(ana), "Ana", "4.000", "10.000", "14.000", NO_SAMPLE],
        [str(ze), f"'{AWKWARD_NAME}", "7.500", "0.000", "7.500", NO_SAMPLE],
    ]
    assert table(client, "day") == {"None": 17.5, "2011-04-04": 4}
    assert table(client, "speaker", status="confirmed") == {AWKWARD_NAME: 7.5, "Ana": 4}
    dated = client.get(REPORT, params={"from": "2000-01-01"}).json()
    assert (dated["total"]["total_seconds"], dated["coverage"]["undated_shows"]) == (4, 1)


def test_midnight_is_the_reports_zones(client):
    air([(enrol("Ana"), 30, 130, "named")], "2024-07-01T23:59+01:00")
    assert table(client, "day", zone="Europe/Lisbon") == {"2024-07-01": 30, "2024-07-02": 70}
    assert table(client, "day", zone="UTC") == {"2024-07-01": 100}


@pytest.mark.parametrize(("start", "night"), [("2024-03-31T00:00Z", 5), ("2024-10-27T00:00+01:00", 7)])
def test_the_night_that_clocks_change_is_an_hour_shorter_or_longer(client, start, night):
    air([(enrol("Ana"), 0, 8 * 3600, "named")], start, seconds=8 * 3600)
    assert list(table(client, "band", zone="Europe/Lisbon").values()) == [night * 3600, (8 - night) * 3600]


def test_time_goes_to_the_group_of_its_day(client):
    ana, rui = enrol("Ana"), enrol("Rui")
    join(client, ana, ("Red", None, "2024-05-01"), ("Blue", "2024-05-02", None))
    join(client, rui, ("Red", None, None))
    air([(ana, 50, 80, "named")], "2024-05-01T23:59Z", channel="One")
    air([(ana, 0, 1, "named"), (rui, 0, 2, "named")])
    assert table(client, "group", "channel") == {"Blue|One": 20, "Red|One": 10, "Red|None": 2, "None|None": 1}
    assert table(client, "channel", channel="ONE") == {"One": 30}


def test_totals_follow_edits_merges_and_deletions(client):
    ana, rui = enrol("Ana"), enrol("Rui")
    show = air([(ana, 0, 10, "named"), (rui, 10, 15, "named")])
    assert table(client, "speaker") == {"Ana": 10, "Rui": 5}
    client.patch(f"/api/v1/shows/{show}", json={"channel": "Two", "aired_at": "2020-01-02T10:00Z"})
    assert table(client, "channel", "day") == {"Two|2020-01-02": 15}
    client.post(f"/api/v1/speakers/{rui}/merge", json={"source_id": ana})
    assert table(client, "speaker") == {"Rui": 15}
    client.delete(f"/api/v1/shows/{show}")
    assert table(client, "speaker") == {}
    assert client.get(REPORT).json()["coverage"]["analysed_shows"] == 0


def test_shows_stored_without_sheets_are_counted(client, session):
    air([(enrol("Ana"), 0, 10, "named")])
    session.execute(delete(Sheet))
    session.commit()
    assert table(client, "speaker") == {"Ana": 10}


def test_a_report_names_what_its_period_lacks(client):
    ana, rui = enrol("Ana"), enrol("Rui")
    air([(ana, 0, 9, "suggested"), (rui, 9, 12, "suggested")], "2024-05-01T20:00Z")
    air([(ana, 0, 9, "suggested")], "2024-04-30T20:00Z")
    failed = air([], "2024-04-30T23:30Z", "failed", error=Message("file_empty"))
    queued = air([], "2024-05-01T13:00Z", "queued")
    air([], "2024-04-30T20:00Z", "failed")
    air([], "2024-05-02T00:00Z", "queued")
    day = {"from": "2024-05-01", "to": "2024-05-01"}
    coverage = client.get(REPORT, params=day).json()["coverage"]
    assert [gap["id"] for gap in coverage["gaps"]] == [failed, queued]
    assert [coverage[key] for key in ("analysed_shows", "failed_shows", "pending_shows", "suggestions")] == [
        1,
        1,
        1,
        2,
    ]
    assert client.get(REPORT, params=day | {"speaker_id": ana}).json()["coverage"]["suggestions"] == 1
    for page in ("/reports", "/reports/daily"):
        text = client.get(page, params=day | {"day": "2024-05-01"}).text
        assert "1 show failed and 1 show is pending" in text and "The file is empty." in text


def test_nothing_rewrites_a_frozen_report(client, client_as):
    ana, rui = enrol("Ana"), enrol("Rui")
    join(client, ana, ("Red", None, None))
    show = air([(ana, 0, 100, "named"), (rui, 10, 15, "confirmed")], "2024-05-01T23:59+01:00", channel="One")
    wanted = {"title": "May Day", "to": "2024-05-01", "zone": "Europe/Lisbon"}
    frozen = client_as("editor").post("/api/v1/reports/frozen", json=wanted).json()
    assert frozen["total"] == {"confirmed_seconds": 5, "automatic_seconds": 60, "total_seconds": 65}

    def read():
        paths = (REPORT, f"{REPORT}.csv", "/api/v1/reports/segments", "/api/v1/reports/segments.csv")
        return [client.get(path, params={"frozen": frozen["id"], "by": "group"}).text for path in paths]

    before = read()
    air([(rui, 0, 50, "named")], "2024-05-01T12:00Z")
    join(client, ana, ("Blue", None, None))
    client.post(f"/api/v1/speakers/{rui}/merge", json={"source_id": ana}).raise_for_status()
    client.delete(f"/api/v1/speakers/{rui}").raise_for_status()
    client.delete(f"/api/v1/shows/{show}").raise_for_status()
    assert read() == before
    assert table(client, "speaker", "group", frozen=frozen["id"]) == {"Ana|Red": 60, "Rui|None": 5}
    assert client_as("editor").delete(f"/api/v1/reports/frozen/{frozen['id']}").status_code == 403
    client.delete(f"/api/v1/reports/frozen/{frozen['id']}").raise_for_status()
    assert client.get(frozen["url"]).status_code == 404


def test_pages_of_segments_and_rows_neither_skip_nor_repeat(client):
    speakers = [enrol(f"Speaker {number}") for number in range(5)]
    for day in range(1, 4):
        air([(speaker, n, n + 1, "named") for n, speaker in enumerate(speakers)], f"2024-05-0{day}T10:00Z")
    for url in ("/api/v1/reports/segments?limit=", f"{REPORT}?by=day&by=speaker&limit="):
        whole, items, url = client.get(f"{url}99").json()["items"], [], f"{url}4"
        while url:
            page = client.get(url).json()
            items, url = items + page["items"], page["next"]
        assert items == whole and len(whole) == 15


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("from=2024-05-02&to=2024-05-01", "before it begins"),
        ("from=01/02/2024", "from"),
        ("zone=Atlantis", "zone"),
        ("zone=Europe", "zone"),
        ("bands=06:10", "quarter hour"),
        ("band=07:00", "no band starts"),
        ("by=party", "by"),
        ("speaker_id=99", "no speaker 99"),
    ],
)
def test_a_bad_selection_names_its_cause(client, query, cause):
    response = client.get(f"{REPORT}.csv?{query}")
    assert response.is_client_error and cause in response.json()["error"]["message"]


def test_an_empty_daily_report_leads_to_the_latest_day(client):
    assert "No analysed show aired" in client.get("/reports/daily").text
    air([(enrol("Ana"), 0, 10, "named")], "2024-05-01T10:00Z")
    assert "day=2024-05-01" in client.get("/reports/daily").text


def test_names_stay_text_on_every_report_page(client):
    ze = enrol(AWKWARD_NAME)
    join(client, ze, (AWKWARD_NAME, None, None))
    for day in (1, 9):
        air([(ze, 0, 10, "named")], f"2024-05-0{day}T10:00Z", title=AWKWARD_NAME, channel=AWKWARD_NAME)
    form = {"title": AWKWARD_NAME, "from": "", "speaker_id": ze, "zone": "UTC"}
    frozen = client.post("/reports/frozen", data=form).url.query.decode()
    every = "by=speaker&by=group&by=channel&by=day&by=band&from=&speaker_id=&channel="
    for url in (
        f"?{every}",
        f"?{frozen}",
        "/segments",
        f"/segments?{frozen}",
        "/daily?day=2024-05-01",
        "/frozen",
    ):
        text = client.get(f"/reports{url}").text
        assert "=1+1 &lt;b&gt;Zé&lt;/b&gt;" in text and "<b>" not in text, url


def test_a_show_without_a_time_gives_its_segments_no_clock_time(client):
    ana = enrol("Ana")
    air([(ana, 754, 760, "named")], "2011-04-04T00:00Z", date_only=True)
    for url in (f"/speakers/{ana}", "/reports/segments", "/reports/daily?day=2011-04-04"):
        text = client.get(url).text
        assert "12:34" in text and "00:12" not in text, url
    assert ",2011-04-04,2011-04-04," in client.get("/api/v1/reports/segments.csv").text
    assert client.get(f"/api/v1/speakers/{ana}/segments").json()["items"][0]["date_only"]


def test_a_show_without_a_time_counts_on_its_day_and_in_no_band(client):
    ana = enrol("Ana")
    untimed = air([(ana, 0, 10, "named")], "2011-04-04T00:00Z", date_only=True)
    air([(ana, 0, 4, "named")], "2011-04-04T00:00Z")
    night = "00:00\N{EN DASH}06:00"
    assert table(client, "day") == {"2011-04-04": 14}
    assert table(client, "band") == {"None": 10, night: 4}
    assert client.get(REPORT, params={"band": "00:00"}).json()["coverage"]["undated_shows"] == 1
    for aired_at, date_only in (
        ("2011-04-04T00:00", True),
        ("2011-04-05", True),
        ("2011-04-05T01:00", False),
    ):
        edited = client.patch(f"/api/v1/shows/{untimed}", json={"aired_at": aired_at}).json()
        assert edited["date_only"] == date_only
    assert table(client, "band") == {night: 14}


@pytest.mark.parametrize("zone", ["Pacific/Honolulu", "Europe/Lisbon", "Pacific/Kiritimati"])
def test_a_date_is_the_same_day_for_every_reader(client, configure, zone):
    configure(time_zone="Europe/Lisbon")
    ana = enrol("Ana")
    for show in air([(ana, 50_000, 50_010, "named")], seconds=60_000), air([], status="failed"):
        client.patch(f"/api/v1/shows/{show}", json={"aired_at": "2011-04-04"}).raise_for_status()
    day = {"zone": zone, "from": "2011-04-04", "to": "2011-04-04"}
    frozen = client.post("/api/v1/reports/frozen", json=day | {"title": "That day"}).json()["id"]
    assert table(client, "day", **day) == table(client, "day", frozen=frozen) == {"2011-04-04": 10}
    assert ",2011-04-04,2011-04-04," in client.get("/api/v1/reports/segments.csv", params=day).text
    assert "(4 Apr 2011)" in client.get("/reports", params=day).text
    for period, shows in ((day, 1), ({"to": "2011-04-03"}, 0), ({"from": "2011-04-05"}, 0)):
        coverage = client.get(REPORT, params=period | {"zone": zone}).json()["coverage"]
        assert (coverage["analysed_shows"], coverage["failed_shows"]) == (shows, shows)


def test_a_csv_row_says_what_it_lacks(client, session):
    ana, rui = enrol("Ana"), enrol("Rui")
    session.get(Speaker, ana).model_file = "model"
    session.commit()
    join(client, rui, ("Red", None, None))
    shows = [air([(ana, 0, 9, "named")], f"2024-05-0{day}T10:00Z", channel="One") for day in (1, 2, 3, 4)]
    air([(rui, 0, 5, "confirmed")], "2024-05-04T15:00Z", channel="Two")
    air([], "2024-05-03T20:00Z", "failed", channel="Two")
    session.get(Show, shows[0]).analysis.partly_heard = True
    session.get(Show, shows[1]).analysis.method = 0
    session.commit()

    def lacks(*by, **filters):
        text = client.get(f"{REPORT}.csv", params={"by": by, **filters}).content.decode("utf-8-sig")
        return [row[-1] for row in csv.reader(io.StringIO(text))][1:]

    partly, outdated = "partly heard show", "out-of-date show"
    assert lacks("day", speaker_id=ana) == [partly, outdated, "failed show", ""]
    assert lacks("day", "channel", speaker_id=ana) == [partly, outdated, "", ""]
    assert (
        lacks("speaker", **{"from": "2024-05-04"})
        == lacks("group", **{"from": "2024-05-04"})
        == ["", NO_SAMPLE]
    )
    frozen = client.post("/api/v1/reports/frozen", json={"title": "May"}).json()["id"]
    assert lacks("day", "speaker", frozen=frozen) == lacks("day", "speaker")

    coverage = client.get(REPORT).json()["coverage"]
    assert (coverage["outdated_shows"], coverage["partly_heard_shows"]) == (1, 1)
    assert coverage["speakers_without_sample"] == [{"id": rui, "name": "Rui"}]
    text = client.get("/reports").text
    assert "1 show is out of date and 1 show was only partly heard" in text
    assert "1 speaker has no usable sample" in text


def test_a_speaker_was_last_heard_when_their_last_segment_ended(client):
    ana = enrol("Ana")

    def last_heard():
        return client.get(f"/api/v1/speakers/{ana}").json()["last_heard_at"]

    air([(ana, 0, 10, "named")])
    assert last_heard() is None
    air(
        [(ana, 0, 5, "confirmed"), (ana, 3000, 3010, "named"), (ana, 3100, 3110, "suggested")],
        "2024-05-01T20:00Z",
    )
    air([(ana, 0, 10, "named")], "2024-05-01T20:30Z")
    assert last_heard() == "2024-05-01T20:50:10Z"
