from typer.testing import CliRunner

from app.features.channels import merging
from app.features.imports.commands import commands
from tests.airings import air, enrol

EIGHT, A_MINUTE_ON = "2024-05-01T20:00Z", "2024-05-01T20:01Z"


def ids(editor):
    return {channel["name"]: channel["id"] for channel in editor.items("/channels/details")}


def totals(editor, **filters):
    rows = editor.items("/reports/speaking-time", by="channel", **filters)
    return {row["channel"]: row["total_seconds"] for row in rows}


def test_a_rename_reaches_all_but_frozen_reports_and_the_old_name_still_works(editor):
    ada = enrol("Ada")
    show = air([(ada, 0, 10, "named")], EIGHT, channel="RTP1")
    frozen = editor.call("POST", "/reports/frozen", json={"title": "May"})["id"]
    assert totals(editor) == {"RTP1": 10}
    renamed = editor.call("PATCH", f"/channels/{ids(editor)['RTP1']}", json={"name": "RTP Um"})
    assert (renamed["aliases"], renamed["show_count"]) == (["RTP1"], 1)
    assert totals(editor) == totals(editor, channel="rtp1") == {"RTP Um": 10}
    assert totals(editor, frozen=frozen) == {"RTP1": 10}
    assert editor.items("/channels") == ["RTP Um"]
    for path in ("/shows", "/segments", "/reports/segments"):
        assert [each["channel"] for each in editor.items(path, channel="RTP1")] == ["RTP Um"]
    assert editor.get(f"/shows/{show}/export.json")["show"]["channel"] == "RTP Um"
    assert editor.get(f"/shows/{editor.upload(channel='rtp1')}")["channel"] == "RTP Um"
    assert editor.items("/shows", channel="Nowhere") == []


def test_no_two_channels_share_a_name(editor):
    editor.call("POST", "/channels", 201, json={"name": "One", "aliases": "Uno\n\nONE\nuno"})
    two = editor.call("POST", "/channels", 201, json={"name": "Two"})["id"]
    assert editor.items("/channels/details")[0]["aliases"] == ["uno"]
    for change in ({"name": "one"}, {"aliases": ["UNO"]}):
        assert "the channel One already" in editor.refusal("PATCH", f"/channels/{two}", 409, json=change)
    editor.call("POST", "/channels", 409, json={"name": "Uno"})
    editor.call("PATCH", f"/channels/{two}", 422, json={"time_zone": "Mars/Base"})


def test_a_merge_counts_shared_air_time_once(editor, monkeypatch):
    monkeypatch.setattr(merging, "SHOWS_AT_ONCE", 1)
    ada = enrol("Ada")
    air([(ada, 60, 100, "named")], EIGHT, channel="One")
    air([(ada, 0, 50, "named")], A_MINUTE_ON, channel="Uno")
    air([(ada, 0, 5, "named")], "2024-05-02T20:00Z", channel="Uno")
    one, uno = ids(editor).values()
    editor.call("POST", f"/channels/{one}/merge", 202, json={"source_id": uno})
    assert "Uno is being merged into One: 1 show to go" in editor.client.get("/channels").text
    assert "still being merged" in editor.refusal(
        "POST", f"/channels/{uno}/merge", 409, json={"source_id": one}
    )
    assert editor.get(f"/shows/{editor.upload(channel='Uno')}")["channel"] == "One"
    assert editor.work() == []
    assert totals(editor) == totals(editor, channel="Uno") == {"One": 55}
    assert editor.get(f"/speakers/{ada}")["seconds"] == 55
    assert len(editor.items("/segments", channel="One")) == 3
    editor.call("GET", f"/channels/{uno}", 404)


def test_a_merge_that_would_count_one_recording_twice_is_refused(editor):
    first, second = (air([], EIGHT, channel=name, sha256="a") for name in ("One", "Uno"))
    one, uno = ids(editor).values()
    refusal = editor.refusal("POST", f"/channels/{one}/merge", 409, json={"source_id": uno})
    assert f"Shows {second} and {first}" in refusal


def test_air_times_are_read_in_the_channels_zone_unless_one_is_given(editor, tmp_path):
    editor.call(
        "POST", "/channels", 201, json={"name": "NHK", "aliases": ["NHK G"], "time_zone": "Asia/Tokyo"}
    )
    editor.upload(channel="nhk", aired_at="2024-05-01T20:00")
    editor.upload(channel="NHK", aired_at="2024-05-02T20:00", zone="UTC")
    (tmp_path / "NHK G_20240503_2000.opus").write_bytes(editor.radio.read_bytes())
    CliRunner().invoke(commands, [str(tmp_path)], catch_exceptions=False)
    assert [(show["channel"], show["aired_at"]) for show in editor.items("/shows")] == [
        ("NHK", "2024-05-03T11:00:00Z"),
        ("NHK", "2024-05-02T20:00:00Z"),
        ("NHK", "2024-05-01T11:00:00Z"),
    ]


def test_a_mistyped_channel_goes_with_its_last_show(editor):
    show = editor.upload(channel="Onee")
    assert "has shows" in editor.refusal("DELETE", f"/channels/{ids(editor)['Onee']}", 409)
    editor.call("PATCH", f"/shows/{show}", json={"channel": "One"})
    assert editor.items("/channels") == ["One"]
    editor.call("DELETE", f"/shows/{show}", 204)
    assert editor.items("/channels") == []


def test_a_stale_edit_does_not_drop_the_alias_of_a_merge(editor):
    one, other = (editor.call("POST", "/channels", 201, json={"name": name}) for name in ("One", "One HD"))
    home = f"/channels/{one['id']}"
    merged = editor.call("POST", f"{home}/merge", 202, json={"source_id": other["id"]})
    editor.call("PATCH", home, 409, json={"aliases": "", "seen_version": one["version"]})
    assert editor.get(home)["aliases"] == ["One HD"]
    assert (
        editor.call("PATCH", home, json={"aliases": "", "seen_version": merged["version"]})["aliases"] == []
    )


def test_names_and_zones_are_read_as_people_type_them(editor):
    for n, zone in enumerate(("europe/lisbon", " Lisbon ")):
        added = editor.call("POST", "/channels", 201, json={"name": f"RTP{n}\u200b", "time_zone": zone})
        assert (added["name"], added["time_zone"]) == (f"RTP{n}", "Europe/Lisbon")
    editor.call("POST", "/channels", 422, json={"name": "\u200b"})
    refused = editor.call("POST", "/channels", 422, json={"name": "SIC", "time_zone": "Europe/Lisboa"})
    assert "Write it like Europe/Lisbon" in refused["error"]["message"]


def test_a_filter_by_an_alias_shows_the_channel(editor, client):
    editor.call("POST", "/channels", 201, json={"name": "One", "aliases": ["Uno"]})
    ada = enrol("Ada")
    air([(ada, 0, 10, "named")], channel="One")
    for page in ("/shows", f"/speakers/{ada}"):
        assert '<option value="One" selected>' in client.get(page, params={"channel": "uno"}).text
