import pytest

from app.core.formatting import clock, duration, initials


@pytest.mark.parametrize(("ms", "text"), [(0, "0:00"), (245_999, "4:05"), (36_245_000, "10:04:05")])
def test_clock(ms, text):
    assert clock(ms) == text


@pytest.mark.parametrize(
    ("ms", "text"),
    [
        (4_240, "4.2 s"),
        (59_960, "1 min"),
        (200_000, "3 min 20 s"),
        (3_599_700, "1 h"),
        (43_500_000, "12 h 5 min"),
    ],
)
def test_duration_rounds_into_the_next_unit(ms, text):
    assert duration(ms) == text


@pytest.mark.parametrize(("name", "text"), [("antónio de sá", "AS"), ("Reader 908", "R"), ("007", "0")])
def test_initials(name, text):
    assert initials(name) == text
