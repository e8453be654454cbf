from hypothesis import given
from hypothesis import strategies as st

from app.archive.words.corrections import retimed
from app.archive.words.sentences import sentences
from app.archive.words.subtitles import cues_of
from celebvoices.words.text import text_of
from tests.airings import AWKWARD_NAME, air, enrol, say, timed

LINES = {1: "We will built homes. That is all.", 10: "Thank you, Minister."}


def show_of_two(**facts):
    ana, rui = enrol(AWKWARD_NAME), enrol("Rui")
    return say(
        air([(ana, 0, 9, "named"), (rui, 9, 20, "suggested")], "2026-07-01T20:00Z", channel="One", **facts),
        LINES,
    )


def sentences_of(client, show):
    return [
        (each["text"], each["checked"]) for each in client.get(f"/api/v1/shows/{show}/words").json()["items"]
    ]


def correct(client, show, text, **more):
    return client.post(
        f"/api/v1/shows/{show}/corrections", json={"start": 1, "end": 2.9, "text": text} | more
    )


def test_a_correction_is_searched_keeps_its_times_and_outlasts_a_rerun(client):
    show = show_of_two()
    assert (
        correct(client, show, " We will\nbuild new homes. ", seen_text="We will built homes.").status_code
        == 201
    )
    say(show, {0.9: "Wee will billed homes. That is awl.", 10: "Thanks."})
    assert sentences_of(client, show) == [
        ("We will build new homes.", True),
        ("That is awl.", False),
        ("Thanks.", False),
    ]
    [quote] = client.get("/api/v1/quotes?q=build").json()["items"]
    assert [word["start"] for word in quote["words"]] == [1, 1.5, 2, 2.2, 2.5]
    assert client.get("/api/v1/quotes?q=built OR billed").json()["items"] == []


def test_two_editors_do_not_erase_each_other_and_undo_goes_back_in_order(client):
    show = show_of_two()
    before = sentences_of(client, show)
    first = correct(client, show, "We will build homes.").json()
    stale = correct(client, show, "We will bill homes.", seen_text="We will built homes.")
    assert (stale.status_code, "We will build homes." in stale.text) == (409, True)
    second = correct(client, show, None).json()
    assert sentences_of(client, show) == before[1:]
    assert client.delete(f"/api/v1/corrections/{first['id']}").status_code == 409
    for each in (second, first):
        client.delete(f"/api/v1/corrections/{each['id']}").raise_for_status()
    assert sentences_of(client, show) == before
    assert [correct(client, show, *each).status_code for each in [["a " * 200]]] == [422]
    assert correct(client, show, "a", start=5, end=4).status_code == 422


@given(st.lists(st.sampled_from(["a", "b", "c", "d", "-"]), max_size=12))
def test_corrected_words_stay_in_order_within_their_time(texts):
    words = retimed(timed("a b c a", 1), texts, (1000, 2900))
    times = [1000, *(ms for word in words for ms in word[:2]), 2900]
    assert ([word.text for word in words], times) == (texts, sorted(times))
    assert all(word.start_ms < word.end_ms for word in words)


def test_a_title_or_an_initial_ends_no_sentence():
    words = timed("Mr. Costa met the U.S. Senate. Am 3. Mai kam er? Ja.", 0)
    assert [text_of(each) for each, _ in sentences(words, [0] * len(words))] == [
        "Mr. Costa met the U.S. Senate.",
        "Am 3. Mai kam er?",
        "Ja.",
    ]


def test_a_long_sentence_becomes_short_cues_that_lose_no_word():
    words = timed(" ".join(f"word{n}" for n in range(40)), 0)
    cues = cues_of([(None, words)])
    assert " ".join(cue.text for cue in cues).split() == [word.text for word in words]
    assert all(len(cue.text.splitlines()) <= 2 and cue.end_ms - cue.start_ms <= 7600 for cue in cues)
    assert all(one.end_ms <= other.start_ms for one, other in zip(cues, cues[1:], strict=False))  # noqa: RUF007


def test_exports_and_citations_give_no_suggested_name(client):
    show = f"/api/v1/shows/{show_of_two()}"
    files = {kind: client.get(f"{show}/transcript.{kind}").text for kind in ("srt", "vtt", "txt")}
    assert files["srt"].startswith("1\n00:00:01,000 --> 00:00:02,999\nWe will built homes.\n\n2\n")
    assert "00:00:10.000 --> 00:00:12.000\n<v Voice 2>Thank you, Minister.\n" in files["vtt"]
    assert f"[0:01] {AWKWARD_NAME}\nWe will built homes. That is all.\n\n[0:10] Voice 2" in files["txt"]
    assert client.get(f"{show}/citation?start=3.5&end=11").json()["text"].splitlines()[:3] == [
        f"“is all.” — {AWKWARD_NAME}",
        "“Thank you,” — Unnamed voice 2",
        "News, One, 1 Jul 2026, 20:00 UTC (automatic transcript; speaker recognised automatically)",
    ]
    assert client.get(f"/api/v1/shows/{air([])}/transcript.srt").status_code == 409


def test_lists_the_daily_report_and_feeds_show_the_quote(client):
    show = show_of_two()
    ana = client.get(f"/api/v1/shows/{show}/segments").json()["items"][0]["speaker_id"]
    feed = client.post(f"/api/v1/speakers/{ana}/feeds").json()["url"]
    for url in (f"/speakers/{ana}", "/review?status=named", "/reports/daily?day=2026-07-01", feed):
        page = client.get(url).text
        assert (f"“{LINES[1]}”" in page, "automatic t" in page, "Minister" in page) == (True, True, False), (
            url
        )


def test_a_share_shows_its_own_words_and_not_those_of_its_lead_in(client, client_as):
    show = show_of_two()
    last = client.get(f"/api/v1/shows/{show}/segments").json()["items"][-1]["id"]
    shares = {
        "Thank you, Minister.": client.post(f"/api/v1/segments/{last}/shares", json={"lead_in": 9}),
        "will built": client.post(
            f"/api/v1/shows/{show}/shares", json={"start": 1.5, "end": 2.4, "lead_in": 1}
        ),
    }
    for text, share in shares.items():
        page, cues = (client_as(None).get(share.json()["url"] + suffix).text for suffix in ("", "/clip.vtt"))
        assert (f"“{text}”" in page, "homes" in page, "Rui" in page) == (True, False, False)
        assert cues.splitlines()[3:] == [text]


def test_a_shares_title_follows_reviews_unless_it_was_typed_and_an_erasure_revokes_it(client, client_as):
    show, stranger = show_of_two(), client_as(None)
    ours, typed, others = (
        client.post(f"/api/v1/shows/{show}/shares", json={"start": 1, "end": 2.9} | more).json()["url"]
        for more in ({}, {"title": "Homes"}, {"start": 10, "end": 11.4, "lead_in": 9})
    )
    assert "Zé" in stranger.get(ours).text
    ana, _ = (each["speaker_id"] for each in client.get(f"/api/v1/shows/{show}/segments").json()["items"])
    client.post(
        f"/api/v1/speakers/{(heir := enrol('Heir'))}/merge", json={"source_id": ana}
    ).raise_for_status()
    page = stranger.get(ours).text
    assert ("<h1>Heir, News, 0:01</h1>" in page, "Zé" in page, "recognised automatically" in page) == (
        True,
        False,
        True,
    )
    assert "<h1>Homes</h1>" in stranger.get(typed).text
    client.delete(f"/api/v1/speakers/{heir}?erase_descriptions=true").raise_for_status()
    assert [stranger.get(url).status_code for url in (ours, typed, others)] == [410, 410, 200]
    assert "[0:00] (erased until 0:09)" in client.get(f"/api/v1/shows/{show}/transcript.txt").text


def test_a_clip_of_two_turns_with_the_same_times_is_titled_with_neither_name(client):
    show = air([(enrol("Ana"), 0, 9, "named"), (None, 0, 9, "unknown")])
    stranger = client.get(f"/api/v1/shows/{show}/segments?status=unknown").json()["items"][0]["id"]
    assert client.post(f"/api/v1/segments/{stranger}/shares").json()["title"] == "News, 0:00"
