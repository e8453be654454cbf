from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from app.archive.counting.clock import QUARTER_MS, Bands, clock_time, epoch_ms, local_quarters
from app.archive.counting.packing import SEGMENT, split


@pytest.mark.parametrize(
    "zone", ["Europe/Lisbon", "Australia/Lord_Howe", "Asia/Kathmandu", "America/Santiago"]
)
def test_every_quarter_of_a_year_reads_as_the_wall_clock_does(zone):
    first = epoch_ms(datetime.fromisoformat("2024-01-01T00:00Z")) // QUARTER_MS
    quarters = np.arange(first, first + 366 * 96)
    clocks = [datetime.fromtimestamp(quarter * 900, ZoneInfo(zone)) for quarter in quarters.tolist()]
    expected = np.array([clock.replace(tzinfo=None) for clock in clocks], "datetime64[m]").astype(int) // 15
    assert np.array_equal(local_quarters(quarters, ZoneInfo(zone)), expected)


def test_the_last_band_runs_through_midnight():
    bands = Bands.parse("23h; 6:30, 20:00")
    assert str(bands) == "06:30,20:00,23:00"
    starts = bands.start_at(np.array([0, 25, 26, 91, 92, 96]))
    assert [clock_time(start) for start in starts] == ["23:00", "23:00", "06:30", "20:00", "23:00", "23:00"]
    assert bands.label(92) == "23:00\N{EN DASH}06:30"


@pytest.mark.parametrize("text", ["06:10", "25:00", "evening", ""])
def test_a_band_edge_off_the_quarter_hour_is_refused(text):
    with pytest.raises(ValueError, match="quarter hour"):
        Bands.parse(text)


def test_a_segment_is_cut_at_each_quarter_hour_and_not_at_its_own_end():
    segments = np.array([(1, 7, 0, 60_000, 1, True), (2, 7, 50_000, 1_000_000, 1, False)], SEGMENT)
    pieces, times = split(segments, datetime.fromisoformat("2024-05-01T23:59Z"))
    assert pieces[["id", "start_ms", "end_ms"]].tolist() == [
        (1, 0, 60_000),
        (2, 50_000, 60_000),
        (2, 60_000, 960_000),
        (2, 960_000, 1_000_000),
    ]
    assert (times["quarter"] % 96).tolist() == [95, 95, 0, 1]
    assert times["automatic_ms"].sum() == 950_000
