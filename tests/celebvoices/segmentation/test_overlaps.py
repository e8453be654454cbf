import numpy as np

from celebvoices.segmentation.chunks import cut_chunks
from celebvoices.segmentation.overlaps import cut_off_drowned
from celebvoices.segmentation.turns import join_turns


def heard(first, second, mixture, voices=(0, 1)):
    """Each part of the two tracks' turns that is not drowned, and each that is."""
    chunks = cut_chunks([first, second], 3000)
    own = np.array([voices[chunk.track] for chunk in chunks])
    turns = join_turns(chunks, own, 3000)
    parts = cut_off_drowned(turns, chunks, np.eye(2)[own], lambda spans: np.array(mixture), map)
    return [[(t.voice, t.start, t.end) for t in parts if bool(t.chunks) == kept] for kept in (True, False)]


def test_the_voice_that_is_heard_keeps_the_overlap():
    assert heard([(0, 600)], [(400, 1000)], [0.2, 0.9]) == [[(0, 0, 400), (1, 400, 1000)], [(0, 400, 600)]]


def test_an_even_mixture_is_nobodys():
    assert heard([(0, 600)], [(400, 1000)], [0.7, 0.7]) == [
        [(0, 0, 400), (1, 600, 1000)],
        [(0, 400, 600), (1, 400, 600)],
    ]


def test_a_murmur_and_a_quick_handover_leave_a_turn_whole():
    assert heard([(0, 1000)], [(400, 480)], [0.9, 0.3]) == [[(0, 0, 1000)], [(1, 400, 480)]]
    assert heard([(0, 430)], [(400, 900)], [0.7, 0.7]) == [[(0, 0, 430), (1, 400, 900)], []]


def test_the_original_does_not_come_back_in_a_translators_breath():
    kept, _ = heard([(0, 2000)], [(400, 900), (1050, 1600)], [0.9, 0.2])
    assert kept == [(0, 0, 400), (0, 1600, 2000)]


def test_two_people_who_were_taken_for_one_voice_are_neither():
    assert heard([(0, 600)], [(400, 1000)], [1, 0], voices=(0, 0)) == [
        [(0, 0, 400), (0, 600, 1000)],
        [(0, 400, 600)],
    ]
