"""Lays reviews over the turns that the analysis found.

    turns     |------ 0 ------|--------- 1 ---------|
    review              [=========]
    drafts    |--- 0 ---[=========]------- 1 -------|

A review keeps its exact times, and the turns give way. What a review trimmed off stays on the timeline
without a name. A turn that the analysis heard at the same time as the reviewed one keeps that time.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.archive.tables.reviews import Review

type Span = tuple[int, int]
SHORTEST_REMAINDER_MS = 500


class Draft(NamedTuple):
    start_ms: int
    end_ms: int
    position: int | None
    """The turn whose description speaks for it."""
    review: Review | None = None
    rejected: tuple[int, ...] = ()


def overlap_ms(one: Span, other: Span) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def likeness(one: Span, other: Span) -> float:
    """Shared time over the time of either: 1 for the same span, 0 for spans apart."""
    return overlap_ms(one, other) / max(1, max(one[1], other[1]) - min(one[0], other[0]))


def without(span: Span, cuts: Iterable[Span]) -> list[Span]:
    left, (start, end) = [], span
    for cut_start, cut_end in sorted(cut for cut in cuts if overlap_ms(cut, span)):
        left.append((start, cut_start))
        start = max(start, cut_end)
    return [(a, b) for a, b in (*left, (start, end)) if b > a]


def joined(spans: Iterable[Sequence[int]], within_ms: int = 0) -> list[list[int]]:
    """Sorted, with those that touch or lie that near made one."""
    runs: list[list[int]] = []
    for start, end in sorted(map(tuple, spans)):
        if runs and start - within_ms <= runs[-1][1]:
            runs[-1][1] = max(runs[-1][1], end)
        else:
            runs.append([start, end])
    return runs


def remainders(span: Span, cuts: Sequence[Span]) -> list[Span]:
    return [(a, b) for a, b in without(span, cuts) if (a, b) == span or b - a >= SHORTEST_REMAINDER_MS]


def _rejections(reviews: Sequence[Review]) -> dict[int, set[int]]:
    """For each review, the speakers that it and those it replaced ruled out."""
    rejected: dict[int, set[int]] = defaultdict(set)
    for review in sorted(reviews, key=lambda review: review.id):
        if review.rejected_speaker_id:
            rejected[review.id].add(review.rejected_speaker_id)
        if review.replaced_by_id:
            rejected[review.replaced_by_id] |= rejected[review.id]
    return rejected


def _gained(review: Review) -> list[Span]:
    """The time that a review takes from others, by adding a turn or lengthening one."""
    heard = [] if review.added else [(review.heard_start_ms, review.heard_end_ms)]
    return [] if review.overlaps else without((review.start_ms, review.end_ms), heard)


def _spoken_over(draft: Draft, review: Review, speaker_id: int) -> Draft:
    """Whoever a speaker talks over is somebody else."""
    if draft.review is review or not overlap_ms(draft[:2], (review.start_ms, review.end_ms)):
        return draft
    return draft._replace(rejected=(*draft.rejected, speaker_id))


def lay_out(turns: Sequence[Span], reviews: Sequence[Review]) -> list[Draft]:
    """A show's segments in order of time. `reviews` are all of the show's, replaced ones too."""
    rejections = _rejections(reviews)
    in_force = [review for review in reviews if review.replaced_by_id is None]
    taken = [(review.start_ms, review.end_ms) for review in in_force if not review.overlaps]
    gained = [span for review in in_force if review.speaker_id for span in _gained(review)]
    cuts: dict[int, list[Span]] = defaultdict(list)
    doubted: dict[int, set[int]] = defaultdict(set)
    drafts = []
    for review in in_force:
        exact, heard = (review.start_ms, review.end_ms), (review.heard_start_ms, review.heard_end_ms)
        claimed = [exact] if review.added else [exact, heard]
        touched = [n for n, turn in enumerate(turns) if any(overlap_ms(turn, span) for span in claimed)]
        host = max(touched, key=lambda n: likeness(turns[n], heard), default=None)
        rejected = rejections[review.id]
        # A rejected range that somebody else was since given must not be matched, and so count twice.
        overruled = not review.speaker_id and any(overlap_ms(exact, span) for span in gained)
        drafts.append(
            Draft(*exact, None if review.added or overruled else host, review, tuple(sorted(rejected)))
        )
        if not review.added:
            drafts += [Draft(*span, None) for span in remainders(heard, taken)]
        if review.overlaps or host is None:
            continue
        for n in touched:
            cut = claimed if n == host else [s for span in claimed for s in without(span, [turns[host]])]
            cuts[n] += cut
            is_mostly_cut = 2 * sum(b - a for a, b in without(turns[n], cut)) <= turns[n][1] - turns[n][0]
            if is_mostly_cut and not review.added:
                doubted[n] |= rejected
    for n, turn in enumerate(turns):
        drafts += [Draft(*span, n, None, tuple(sorted(doubted[n]))) for span in remainders(turn, cuts[n])]
    for review in in_force:
        if review.overlaps and review.speaker_id:
            drafts = [_spoken_over(draft, review, review.speaker_id) for draft in drafts]
    return sorted(drafts, key=lambda draft: draft[:2])
