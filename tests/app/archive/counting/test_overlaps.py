"""Recordings of one channel that share air time."""

import json
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select, update

from app.archive.counting import overlaps
from app.archive.counting.copies import are_copies
from app.archive.counting.packing import SEGMENT
from app.archive.segments.totals import recount
from app.archive.tables.reviews import Review
from app.archive.tables.segments import Segment
from app.archive.tables.sheets import STALE, Sheet
from app.core.database import now
from app.features.alerts.tables import Delivery
from tests.airings import air, enrol
from tests.app.features.reports.test_reports import REPORT, table

EIGHT, A_MINUTE_ON = "2024-05-01T20:00Z", "2024-05-01T20:01Z"


def test_a_channels_second_counts_once_everywhere(client):
    ana = enrol("Ana")
    first = air([(ana, 0, 149, "named")], EIGHT, seconds=149, channel="One")
    frozen = client.post("/api/v1/reports/frozen", json={"title": "Before"}).json()["id"]
    second = air([(ana, 0, 109, "named")], A_MINUTE_ON, seconds=109, channel="One")

    def seconds():
        exported = client.get(f"/api/v1/speakers/{ana}/export.json").json()["segments"]
        [total] = {
            table(client, "speaker")["Ana"],
            sum(segment["seconds"] for segment in exported),
            client.get(f"/api/v1/speakers/{ana}").json()["seconds"],
        }
        return total

    assert seconds() == 169
    for change, expected in (({"channel": "Two"}, 258), ({"channel": "One"}, 169)):
        client.patch(f"/api/v1/shows/{first}", json=change).raise_for_status()
        assert seconds() == expected
    client.patch(f"/api/v1/shows/{second}", json={"aired_at": "2024-05-01T19:59Z"}).raise_for_status()
    assert seconds() == 209
    client.delete(f"/api/v1/shows/{second}").raise_for_status()
    assert seconds() == 149
    assert table(client, "speaker", frozen=frozen) == {"Ana": 149}


def test_reviewed_time_is_preferred(client, session):
    ana, rui = enrol("Ana"), enrol("Rui")
    air([(ana, 60, 80, "named"), (ana, 90, 100, "named")], EIGHT, channel="One")
    later = air(
        [(rui, 5, 10, "confirmed"), (None, 30, 36, "unknown"), (rui, 50, 52, "named")],
        A_MINUTE_ON,
        channel="One",
    )
    assert table(client, "speaker") == {"Ana": 25, "Rui": 7}
    times = {"start_ms": 30_000, "end_ms": 36_000, "heard_start_ms": 30_000, "heard_end_ms": 36_000}
    session.add(review := Review(show_id=later, rejected_speaker_id=ana, reviewer="Eva", **times))
    session.flush()
    session.execute(update(Segment).filter_by(status="unknown").values(review_id=review.id, rejected=[ana]))
    recount(session, [later], [ana])
    session.commit()
    assert table(client, "speaker") == {"Ana": 19, "Rui": 7}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"aired_at": EIGHT}, {"aired_at": A_MINUTE_ON}),
        ({"channel": "One"}, {"channel": "One"}),
        ({"channel": "One", "aired_at": EIGHT}, {"channel": "One", "aired_at": EIGHT}),
        (
            {"channel": "One", "aired_at": "2024-05-01T00:00Z", "date_only": True},
            {"channel": "One", "aired_at": "2024-05-01T00:01Z"},
        ),
    ],
    ids=["no channel", "undated", "parts", "date only"],
)
def test_some_shows_never_overlap(client, one, other):
    ana = enrol("Ana")
    for facts in (one, other):
        air([(ana, 0, 100, "named")], **facts)
    assert table(client, "speaker") == {"Ana": 200}


def test_parts_lose_nothing_to_the_programme_before_them(client):
    ana, rui = enrol("Ana"), enrol("Rui")
    air([(ana, 50, 70, "named")], EIGHT, channel="One")
    air([(ana, 0, 10, "named")], A_MINUTE_ON, channel="One")
    air([(rui, 0, 10, "named")], A_MINUTE_ON, channel="One")
    assert table(client, "speaker") == {"Ana": 20, "Rui": 10}


def test_a_sheet_that_a_migration_marked_is_written_again(client, session):
    air([(enrol("Ana"), 0, 10, "named")], EIGHT, channel="One")
    session.execute(update(Sheet).values(revision=STALE, totals=b""))
    session.commit()
    assert client.get(REPORT).json()["total"]["total_seconds"] == 10


@pytest.mark.parametrize("order", [1, -1])
def test_words_in_two_recordings_are_told_once(client, session, order):
    destination = {"name": "Editor", "url": "https://editor.example/hook"}
    client.post("/api/v1/alerts/destinations", json=destination).raise_for_status()
    ana, rui, start = enrol("Ana"), enrol("Rui"), now() - timedelta(hours=3)
    recordings = [
        ([(ana, 70, 80.2, "named")], start),
        ([(ana, 9.8, 20, "named"), (rui, 30, 34, "named")], start + timedelta(minutes=1)),
    ]
    first, _ = (air(*recording, channel="One") for recording in recordings[::order])
    client.delete(f"/api/v1/shows/{first}").raise_for_status()
    told = [json.loads(body)["data"] for body in session.scalars(select(Delivery.body))]
    assert sorted((each["speaker"]["name"], each["seconds"]) for each in told) == [("Ana", 10.2), ("Rui", 4)]


turns = st.lists(
    st.tuples(st.integers(1, 2), st.integers(0, 20), st.integers(1, 9), st.booleans()), max_size=4
)


@given(st.dictionaries(st.integers(0, 15), turns, min_size=2, max_size=4))
def test_each_moment_is_counted_from_the_one_recording_that_the_rule_names(recordings):
    def at(segments, moment):
        return sorted((s[1], s[5]) for s in segments.tolist() if s[2] <= moment < s[3])

    near = [overlaps.Neighbour(overlaps.Slot(start, "One", start, start + 30), False) for start in recordings]
    heard = {
        start: overlaps.ShowSegments(
            np.array([(0, who, ms, ms + length, 1, sure) for who, ms, length, sure in own], SEGMENT),
            np.empty(0, SEGMENT),
            0,
        )
        for start, own in recordings.items()
    }
    counted = {slot.start_ms: overlaps.counted(slot, near, heard) for slot, _ in near}
    for moment in range(45):
        held = {start: at(heard[start].segments, moment - start) for start in recordings}
        best = min(held, key=lambda start: (not any(sure for _, sure in held[start]), not held[start], start))
        for start, segments in counted.items():
            assert at(segments, moment - start) == (held[start] if start == best else [])


def test_one_start_time_counts_once_for_copies_and_in_full_for_parts(client):
    ana, rui, start = enrol("Ana"), enrol("Rui"), now() - timedelta(hours=3)
    air([(ana, 3, 12, "named"), (rui, 13, 26, "named")], start, seconds=32, channel="One")
    longer = [(ana, 3, 12, "named"), (rui, 13, 26, "named"), (ana, 37, 42, "named")]
    air(longer, start, seconds=48, channel="One")
    assert table(client, "speaker") == {"Ana": 14, "Rui": 13}
    air([(ana, 2, 15, "named"), (rui, 17, 24, "named")], start, seconds=32, channel="One")
    assert table(client, "speaker") == {"Ana": 27, "Rui": 20}


@given(st.integers(0, 2**32 - 1), st.integers(-4000, 4000), st.sampled_from([12, 40, 400]))
def test_copies_are_told_from_parts(seed, lag_ms, count):
    random = np.random.default_rng(seed)

    def programme():
        turns = np.zeros(count, SEGMENT)
        turns["speaker"] = random.integers(1, 3, count)
        edges = 6000 + random.integers(1000, 15000, 2 * count).cumsum()
        turns["start_ms"], turns["end_ms"] = edges[::2], edges[1::2]
        return turns

    one = programme()
    copy = one[random.random(count) < 0.8]
    for edge in ("start_ms", "end_ms"):
        copy[edge] += lag_ms + random.integers(-200, 200, len(copy), np.int32)
    assert are_copies(one, copy, shared_ms=10**8)
    assert not are_copies(one, programme(), shared_ms=10**8)
