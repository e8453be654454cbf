import pytest

from app.pipeline.erasure.times import positions_in
from celebvoices.voices.description import Segment


@pytest.mark.parametrize(
    ("erased", "segments", "positions"),
    [
        pytest.param([(10, 20)], [(0, 10), (10, 20), (20, 30)], [1], id="the same cut"),
        pytest.param([(10, 20)], [(0, 10.5), (10.5, 19), (19, 30)], [1], id="neighbours moved in"),
        pytest.param([(10, 20)], [(9, 13), (13, 19), (19, 20.5), (21, 22)], [0, 1, 2], id="split"),
        pytest.param([(10, 13)], [(0, 60), (60, 70)], [0], id="taken into a longer turn"),
        pytest.param([(10, 13)], [(0, 60), (10.2, 13)], [1], id="said over somebody"),
        pytest.param([(0, 60)], [(0, 60), (10, 13)], [0], id="somebody cut in"),
        pytest.param([(10, 20)], [], [], id="no speech"),
    ],
)
def test_erased_times_find_their_segments_in_another_analysis(erased, segments, positions):
    cut = [Segment(int(start * 1000), int(end * 1000), 0, "f") for start, end in segments]
    assert positions_in(cut, [[start * 1000, end * 1000] for start, end in erased]) == positions
