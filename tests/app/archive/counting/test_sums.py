"""Totals against their own segments, and against a count that reads the wall clock minute by minute."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete

from app.archive.counting import counted
from app.archive.counting.selection import Selection
from app.archive.shows.service import delete_show
from app.archive.tables.speakers import Group, Membership
from app.features.reports.sources import open_source
from app.features.reports.totals import Table
from tests.airings import air, enrol

CLOCK_CHANGES = {
    "Europe/Lisbon": datetime(2024, 10, 27, 1, tzinfo=UTC),
    "America/Santiago": datetime(2024, 9, 8, 4, tzinfo=UTC),  # at midnight
    "Australia/Lord_Howe": datetime(2024, 4, 6, 15, tzinfo=UTC),  # by half an hour
    "America/New_York": datetime(1968, 4, 28, 7, tzinfo=UTC),  # before Unix time
}
HOUR_MS = 3_600_000
turns = st.tuples(
    st.integers(0, 2),
    st.integers(0, 4 * HOUR_MS),
    st.integers(1, 2 * HOUR_MS),
    st.sampled_from(["named", "confirmed", "suggested"]),
)
shows = st.tuples(
    st.integers(-8 * HOUR_MS, HOUR_MS) | st.none(),
    st.lists(turns, min_size=1, max_size=4),
)


def by_the_clock(aired_at, start_ms, end_ms, zone, bands):
    """(day, start of the band, milliseconds) for each minute that a turn touches."""
    if aired_at is None:
        yield None, None, end_ms - start_ms
        return
    moment, end = (aired_at + timedelta(milliseconds=ms) for ms in (start_ms, end_ms))
    while moment < end:
        following = min(end, moment.replace(second=0, microsecond=0) + timedelta(minutes=1))
        clock = moment.astimezone(zone)
        band = max((start for start in bands if start <= f"{clock:%H:%M}"), default=max(bands))
        yield clock.date(), band, (following - moment) // timedelta(milliseconds=1)
        moment = following


def test_totals_equal_the_sum_of_their_segments(session):
    speakers = [enrol(name) for name in ("Ana", "Rui", "Zé")]
    session.add(party := Group(name="Red", search_name="red"))
    session.commit()

    @settings(max_examples=60, suppress_health_check=[HealthCheck.too_slow])
    @given(
        zone=st.sampled_from(sorted(CLOCK_CHANGES)),
        shows=st.lists(shows, min_size=1, max_size=3),
        channels=st.permutations(["One", "Two", None]),
        bands=st.sets(st.sampled_from(["00:00", "01:00", "01:45", "02:30", "03:00", "23:15"]), min_size=1),
        by=st.lists(st.sampled_from(["speaker", "group", "channel", "day", "band"]), min_size=1, unique=True),
        from_that_day=st.booleans(),
    )
    def check(zone, shows, channels, bands, by, from_that_day):
        change, zone = CLOCK_CHANGES[zone], ZoneInfo(zone)
        that_day = change.astimezone(zone).date()
        session.execute(delete(Membership))
        session.add(Membership(speaker_id=speakers[0], group_id=party.id, first_day=that_day))
        session.commit()
        expected, show_ids = Counter(), []
        for (offset_ms, turns), channel in zip(shows, channels, strict=False):
            aired_at = None if offset_ms is None else change + timedelta(milliseconds=offset_ms)
            given = [
                (speakers[who], ms / 1000, (ms + length) / 1000, status) for who, ms, length, status in turns
            ]
            show_ids.append(air(given, aired_at, seconds=6 * 3600, channel=channel))
            for who, start_ms, length_ms, status in turns:
                for day, band, ms in by_the_clock(aired_at, start_ms, start_ms + length_ms, zone, bands):
                    since = (day or date.min) >= that_day
                    names = {
                        "speaker": ("Ana", "Rui", "Zé")[who],
                        "channel": channel,
                        "day": day,
                        "band": band,
                    }
                    names["group"] = "Red" if who == 0 and since else None
                    if status != "suggested" and (since or not from_that_day):
                        expected[tuple(names[name] for name in by), status] += ms

        filters = {"bands": ",".join(bands), "from": that_day if from_that_day else None}
        found = Counter()
        for line in Table(open_source(session, Selection.model_validate(filters), zone), by).lines():
            names = line.names | {"band": line.filters.get("band")}
            opened = counted.every(open_source(session, Selection.model_validate(line.filters), zone))
            behind = Counter()
            for segment in opened:
                behind[segment.status] += round(segment.seconds * 1000)
            assert (behind["confirmed"], behind["automatic"]) == (line.confirmed_ms, line.automatic_ms)
            key = tuple(names[name] for name in by)
            found.update({(key, "confirmed"): line.confirmed_ms, (key, "named"): line.automatic_ms})
        for show_id in show_ids:
            delete_show(session, show_id)
        session.commit()
        assert +found == expected

    check()
