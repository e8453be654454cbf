import pytest


@pytest.fixture
def bruno(editor):
    """Heard twice in each of three broadcasts of the news."""
    speaker = editor.enrol("Bruno")
    for day, channel in [(1, "RTP1"), (3, "SIC"), (2, "RTP1")]:
        editor.upload(editor.news, channel=channel, aired_at=f"2024-05-0{day}T20:00Z")
    editor.work()
    return speaker


def test_pages_run_through_both_statuses_newest_show_first(editor, bruno):
    everything = editor.items(f"/speakers/{bruno}/segments")
    assert [segment["aired_at"][9] for segment in everything] == list("332211")
    editor.review(everything[2], bruno)
    ids, url = [], f"/api/v1/speakers/{bruno}/segments?limit=2"
    while url:
        page = editor.client.get(url).json()
        ids, url = ids + [segment["id"] for segment in page["items"]], page["next"]
    assert ids == [segment["id"] for segment in everything]


def test_filters(editor, bruno):
    path = f"/speakers/{bruno}/segments"
    longer, shorter = editor.items(path)[:2]
    editor.review(longer, bruno)
    between = (longer["duration"] + shorter["duration"]) / 2
    for wanted, count in [
        ({"channel": "RTP1"}, 4),
        ({"channel": "TVI"}, 0),
        ({"show_id": longer["show_id"]}, 2),
        ({"from": "2024-05-02", "to": "2024-05-02"}, 2),
        ({"from": "2024-05-04", "zone": "Asia/Tokyo"}, 2),
        ({"min_duration": between}, 3),
        ({"max_duration": between, "channel": "SIC"}, 1),
        ({"max_confidence": 0.1}, 0),
        ({"min_confidence": 0.5, "channel": ""}, 6),
        ({"status": "confirmed"}, 1),
        ({"status": "named,suggested"}, 5),
    ]:
        assert len(editor.items(path, **wanted)) == count, wanted
    assert "status" in editor.refusal("GET", f"{path}?status=certain", 422)
    assert "no speaker 99" in editor.refusal("GET", "/speakers/99/segments", 404)


def test_a_show_without_a_time_is_on_its_day_in_every_zone(editor):
    show = editor.upload(aired_at="2024-05-02", zone="Europe/Lisbon")
    editor.work()
    for zone in ("Pacific/Honolulu", "Pacific/Kiritimati"):
        days = ["2024-05-01", "2024-05-02", "2024-05-03"]
        found = [
            editor.items(f"/shows/{show}/segments", zone=zone, **{"from": day, "to": day}) for day in days
        ]
        assert found == [[], editor.timeline(show), []]
    assert editor.timeline(show)[0]["aired_on"] == "2024-05-02"
