import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from celebvoices.base.arrays import unit
from celebvoices.base.spans import length, spans_of
from celebvoices.segmentation.activity import HOP, WINDOW, Tracker
from celebvoices.segmentation.chunks import MIN_RUN, Chunk, cut_chunks
from celebvoices.segmentation.clustering import LIKENESS
from celebvoices.segmentation.fragments import absorb_fragments
from celebvoices.segmentation.skimming import needless, postponed
from celebvoices.segmentation.turns import join_turns


def chunk(track, start, end):
    return Chunk(track, [(start, end)], [(start, end)], False)


@pytest.mark.parametrize(
    ("voices", "skipped"),
    [("aaaaaab", [1, 3]), ("aaabbb", []), ("aaaabaaaa", []), ("aaaaabbbbbb", [1, 3, 7, 9])],
)
def test_chunks_are_skipped_only_inside_a_long_turn(voices, skipped):
    chunks = [chunk(0, 230 * n, 230 * n + 230) for n in range(len(voices))]
    vectors = np.eye(2)[["ab".index(voice) for voice in voices]]
    assert (
        np.flatnonzero(needless(postponed(chunks), vectors, np.zeros(len(voices), bool))).tolist() == skipped
    )


def test_a_chunk_beside_a_pause_or_another_track_is_always_heard():
    assert not postponed([chunk(0, 0, 200), chunk(0, 200, 400), chunk(0, 520, 700)]).any()
    assert not postponed([chunk(0, 0, 200), chunk(0, 200, 400), chunk(1, 400, 600)]).any()


def test_a_speaker_is_followed_across_windows_that_number_them_differently():
    truth = np.zeros((HOP + WINDOW, 3), np.float32)
    truth[100:600, 0] = truth[550:1200, 1] = truth[1300:1700, 2] = 1
    tracker = Tracker()
    tracker.add(truth[:WINDOW])
    tracker.add(truth[HOP:, [1, 2, 0]])
    assert sorted(tracker.finish(len(truth))) == [[(100, 600)], [(550, 1200)], [(1300, 1700)]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.integers(1, 500), max_size=12), min_size=1, max_size=3))
def test_chunks_cover_each_track_exactly_and_listen_only_where_it_is_alone(steps):
    tracks = [
        list(zip(edges[::2], edges[1::2], strict=False)) for edges in (np.cumsum(s).tolist() for s in steps)
    ]
    active = np.zeros((len(tracks), 6001), bool)
    for row, runs in zip(active, tracks, strict=True):
        for start, end in runs:
            row[start:end] = end - start >= MIN_RUN
    covered = np.zeros(active.shape, int)
    for own in cut_chunks(tracks, 6001):
        for start, end in own.spans:
            covered[own.track, start:end] += 1
        assert 0 < length(own.heard) < 350
        assert own.overlapped or all((active[:, a:b].sum(axis=0) == 1).all() for a, b in own.heard)
    assert (covered == active).all()


@pytest.mark.parametrize(
    ("others", "resumes", "turns"),
    [
        ([], 549, [(0, 900)]),
        ([], 550, [(0, 300), (550, 900)]),
        ([(320, 380)], 400, [(0, 300), (320, 380), (400, 900)]),
    ],
)
def test_a_turn_goes_on_across_a_silent_pause_under_2_5_seconds(others, resumes, turns):
    chunks = [chunk(0, 0, 300), chunk(0, resumes, 900), *(chunk(1, *span) for span in others)]
    found = join_turns(chunks, np.array([own.track for own in chunks]), 900)
    assert [(turn.start, turn.end) for turn in found] == turns


def test_a_fragment_joins_its_neighbour_but_not_one_who_is_speaking():
    chunks = [chunk(0, 0, 200), chunk(0, 210, 250), chunk(1, 50, 100)]
    assert absorb_fragments(chunks, unit(np.ones((3, 4))), np.arange(3), LIKENESS["neural"]).tolist() == [
        0,
        0,
        2,
    ]


def test_spans_of_a_mask():
    assert spans_of(np.array([0, 1, 1, 0, 0, 1], bool), 10) == [(11, 13), (15, 16)]
