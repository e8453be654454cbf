"""The same expectations hold on SQLite and on PostgreSQL."""

import csv
import io
import random

import pytest

from tests.airings import AWKWARD_NAME, air, enrol, say

LINES = {
    1: "A habitação é cara.",
    10: "Social housing costs 25,000 euros.",
    20: "Housing is not social, says the market.",
    30: "The houses of l'État rose 4.6%.",
    40: "Rents fell.",
}


def found(client, q=None, **filters):
    answer = client.get("/api/v1/quotes", params={"q": q or "", **filters})
    assert answer.is_success, answer.text
    return answer.json()["items"]


def test_the_query_language(client):
    say(air([(None, 0, 60, "unknown")]), LINES)
    expected = {
        "HABITACAO": [1],
        "housing social": [20, 10],
        '"social housing"': [10],
        "“social housing”": [10],
        '"social housing': [10],
        "hous*": [30, 20, 10],
        '"social hous*"': [10],
        "rents OR habitação": [40, 1],
        "housing market OR euros": [20, 10],
        "housing -market": [10],
        "housing NOT market": [10],
        'hous* -"social housing" -état': [20],
        "25000": [10],
        "25.000": [10],
        "4.6%": [30],
        "l\u2019etat": [30],
        "house": [],
        "cara social": [],
        "_s1 OR _c1": [],
    }
    assert {q: [each["start"] for each in found(client, q)] for q in expected} == expected


def test_a_result_is_the_sentence_with_its_matches_marked(client):
    ana = enrol("Ana")
    show = say(air([(ana, 0, 60, "named")], "2026-03-01T20:00Z"), LINES)
    [quote] = found(client, '"social housing" OR zzz', speaker_id=ana)
    assert (quote["show_id"], quote["start"], quote["end"], quote["text"]) == (show, 10, 12.4, LINES[10])
    assert (quote["speaker_name"], quote["aired_at"], quote["checked"]) == (
        "Ana",
        "2026-03-01T20:00:10Z",
        False,
    )
    assert [word["text"] for word in quote["words"] if word["matches"]] == ["Social", "housing"]
    assert client.get(f"/api/v1/segments/{quote['segment_id']}").json()["text"] == " ".join(LINES.values())
    assert "<mark>Social</mark> <mark>housing</mark> costs" in client.get('/quotes?q="social housing"').text


def test_nothing_typed_is_a_server_error(client):
    say(air([(None, 0, 60, "unknown")]), LINES)
    parts = [
        *"\"*-()\\:&|!<>'^+{}%_ ",
        "OR",
        "NOT",
        "AND",
        "NEAR",
        "terms:",
        "hous",
        "é",
        "İ",
        "ﷺ",
        "²",
        "\u0301",
        "中",
    ]
    chance = random.Random(0)
    typed = ["".join(chance.choices(parts, k=chance.randint(1, 8))) for _ in range(150)] + [
        "a " * 900,
        "é" * 2000,
    ]
    assert {client.get("/api/v1/quotes", params={"q": q}).status_code for q in typed} == {200, 422}
    for q, cause in (("-rents", "Add a word"), ("h*", "3 letters"), ("?!", "no word")):
        assert cause in client.get("/quotes", params={"q": q}).text


def test_filters_by_speaker_group_channel_and_day(client):
    ana, rui = enrol("Ana"), enrol("Rui")
    spells = [{"group": "Reds", "last_day": "2026-03-01"}, {"group": "Blues", "first_day": "2026-03-02"}]
    client.patch(f"/api/v1/speakers/{ana}", json={"memberships": spells}).raise_for_status()
    groups = {each["name"]: each["id"] for each in client.get("/api/v1/groups").json()["items"]}
    turns, lines = [(ana, 0, 50, "named"), (rui, 50, 90, "suggested")], {1: "Tax one.", 70: "Tax two."}
    midnight = say(air(turns, "2026-03-01T23:59Z", channel="One"), lines)
    dated = say(air(turns, "2026-03-02T00:00+09:00", channel="Two", date_only=True), lines)
    undated = say(air(turns), lines)

    def where(**filters):
        return {(each["show_id"], each["start"]) for each in found(client, "tax", **filters)}

    assert where(speaker_id=ana) == {(midnight, 1), (dated, 1), (undated, 1)}
    assert where(speaker_id=rui) == where(channel="Three") == set()
    assert where(channel="two") == where(show_id=dated) == {(dated, 1), (dated, 70)}
    assert where(to="2026-03-01") == where(group_id=groups["Reds"]) == {(midnight, 1)}
    assert where(**{"from": "2026-03-02"}) == {(midnight, 70), (dated, 1), (dated, 70)}
    assert where(to="2026-03-01", zone="America/New_York") == {(midnight, 1), (midnight, 70)}
    assert where(group_id=groups["Blues"]) == {(dated, 1)}
    days = client.get("/api/v1/quotes/summary?q=tax").json()["days"]
    assert {each["day"]: each["count"] for each in days} == {None: 2, "2026-03-01": 1, "2026-03-02": 3}
    assert "2 Mar 2026: 3" in client.get("/quotes/chart?q=tax").text

    client.patch(f"/api/v1/shows/{undated}", json={"channel": "Two", "aired_at": "2020-01-01T10:00"})
    assert where(channel="Two", to="2020-01-01") == {(undated, 1), (undated, 70)}
    client.delete(f"/api/v1/shows/{undated}").raise_for_status()
    assert len(where()) == 4


def test_pages_and_the_export_hold_every_match_once(client, monkeypatch):
    monkeypatch.setattr("app.features.quotes.export.BATCH", 2)
    ze = enrol(AWKWARD_NAME)
    for channel in ("One", "Two"):
        say(
            air([(ze, 0, 60, "confirmed")], "2026-03-01T20:00Z", channel=channel),
            dict.fromkeys((1, 9, 20), "=Tax rise."),
        )
    starts, url = [], "/api/v1/quotes?q=tax&limit=4"
    while url:
        page = client.get(url).json()
        starts, url = starts + [each["start"] for each in page["items"]], page["next"]
    rows = list(csv.DictReader(io.StringIO(client.get("/api/v1/quotes.csv?q=tax").text)))
    assert starts == [float(row["start"]) for row in rows] == [20, 20, 9, 9, 1, 1]
    assert {(row["speaker"], row["text"], row["text_status"]) for row in rows} == {
        (f"'{AWKWARD_NAME}", "'=Tax rise.", "automatic")
    }


def test_a_search_names_the_shows_of_its_period_that_have_no_words(client):
    say(air([], "2026-03-01T20:00Z"), LINES)
    air([], "2026-03-01T21:00Z", title="Wordless")
    air([], "2026-03-01T22:00Z", title="Broken", status="failed")
    air([], "2026-04-01T21:00Z", title="Later")
    gaps = client.get("/api/v1/quotes/summary?q=zzz&to=2026-03-31").json()["without_words"]
    listed = client.get("/api/v1/shows?without_words=true&to=2026-03-31").json()["items"]
    assert (
        [each["title"] for each in gaps["latest"]]
        == [each["title"] for each in listed]
        == ["Broken", "Wordless"]
    )
    assert "Wordless" in client.get("/quotes?q=zzz&to=2026-03-31").text


@pytest.mark.parametrize("body", [{}, {"q": "-a"}, {"q": "a", "channel": "Nowhere"}])
def test_a_search_that_could_never_match_is_not_saved(client, body):
    assert client.post("/api/v1/searches", json={"name": "A"} | body).status_code == 422


def test_a_saved_search_is_a_feed_until_its_maker_deletes_it(client_as):
    viewer, ana, twin = client_as("viewer"), enrol("Ana"), enrol("Twin")
    say(air([(twin, 0, 15, "named"), (None, 15, 60, "unknown")], channel="One"), LINES)
    saved = viewer.post("/api/v1/searches", json={"name": "Homes", "q": "housing", "speaker_id": twin}).json()
    url = viewer.post(f"/api/v1/searches/{saved['id']}/feeds").json()["url"]
    client_as("editor").post(f"/api/v1/speakers/{ana}/merge", json={"source_id": twin}).raise_for_status()
    feed = client_as(None).get(url).text
    assert (feed.count("<entry>"), "Ana in News" in feed, LINES[10] in feed, "automatic" in feed) == (
        1,
        True,
        True,
        True,
    )
    assert client_as("editor").delete(f"/api/v1/searches/{saved['id']}").status_code == 403
    viewer.delete(f"/api/v1/searches/{saved['id']}").raise_for_status()
    assert client_as(None).get(url).status_code == 404
