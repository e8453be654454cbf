from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from app.archive.segments.layout import lay_out
from app.archive.tables.reviews import Review


def review(start, end, heard=None, id=1, **fields):
    heard_start, heard_end = heard or (start, end)
    return Review(
        id=id,
        start_ms=start * 1000,
        end_ms=end * 1000,
        heard_start_ms=heard_start * 1000,
        heard_end_ms=heard_end * 1000,
        **fields,
    )


def laid_out(turns, *reviews):
    """(start, end, turn, review id, rejected speakers), in seconds."""
    drafts = lay_out([(start * 1000, end * 1000) for start, end in turns], reviews)
    return [
        (p.start_ms / 1000, p.end_ms / 1000, p.position, p.review and p.review.id, p.rejected) for p in drafts
    ]


def test_a_confirmed_range_keeps_its_times_when_the_boundaries_move():
    assert laid_out([(8, 14), (14, 30)], review(10, 20, speaker_id=7)) == [
        (8, 10, 0, None, ()),
        (10, 20, 0, 1, ()),
        (20, 30, 1, None, ()),
    ]


def test_slivers_beside_a_review_are_dropped():
    assert laid_out([(9.8, 20.3)], review(10, 20, speaker_id=7)) == [(10, 20, 0, 1, ())]


def test_what_was_trimmed_off_belongs_to_no_turn():
    assert laid_out([(10, 20)], review(10, 15, heard=(10, 20), speaker_id=7)) == [
        (10, 15, 0, 1, ()),
        (15, 20, None, None, ()),
    ]


def test_somebody_who_speaks_at_the_same_time_keeps_that_time():
    turns = [(0, 20), (5, 8)]
    assert laid_out(turns, review(0, 20, speaker_id=7)) == [(0, 20, 0, 1, ()), (5, 8, 1, None, ())]
    assert laid_out(turns, review(5, 8, speaker_id=7)) == [(0, 20, 0, None, ()), (5, 8, 1, 1, ())]


def test_an_added_turn_takes_its_time_from_others_unless_it_overlaps_them():
    assert [draft[:3] for draft in laid_out([(0, 20)], review(5, 8, added=True))] == [
        (0, 5, 0),
        (5, 8, None),
        (8, 20, 0),
    ]
    assert [draft[:3] for draft in laid_out([(0, 20)], review(5, 8, added=True, overlaps=True))] == [
        (0, 20, 0),
        (5, 8, None),
    ]


def test_rejections_add_up():
    first = review(0, 9, rejected_speaker_id=7, replaced_by_id=2)
    assert laid_out([(0, 9)], first, review(0, 9, id=2, rejected_speaker_id=8)) == [(0, 9, 0, 2, (7, 8))]


def test_a_rejection_spreads_to_a_turn_only_if_it_covers_half_of_it():
    rejection = review(0, 6, rejected_speaker_id=7)
    assert laid_out([(0, 10)], rejection)[1] == (6, 10, 0, None, (7,))
    assert laid_out([(0, 60)], rejection)[1] == (6, 60, 0, None, ())


edges = st.lists(st.integers(0, 100), unique=True, max_size=12).map(sorted)


@given(edges, edges)
def test_reviews_keep_their_times_and_no_second_is_lost_or_counted_twice(turn_edges, review_edges):
    turns = list(pairwise(turn_edges))
    spans = list(pairwise(review_edges))[::2]
    drafts = laid_out(turns, *(review(*span, id=n) for n, span in enumerate(spans, 1)))
    assert [draft[:2] for draft in drafts if draft[3]] == spans
    seconds = [second for start, end, *_ in drafts for second in range(int(start), int(end))]
    assert seconds == sorted({second for span in turns + spans for second in range(*span)})


def test_a_rejected_range_under_an_added_turn_is_not_matched_again():
    drafts = laid_out(
        [(0, 20)], review(0, 20, rejected_speaker_id=7), review(5, 8, id=2, added=True, speaker_id=8)
    )
    assert [draft[:3] for draft in drafts] == [(0, 20, None), (5, 8, None)]
