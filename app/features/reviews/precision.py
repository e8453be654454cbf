"""How often matching was right, as far as people have checked, and the threshold that follows from it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from math import sqrt

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.descriptions.changes import note_change
from app.archive.tables.archive import get_archive, lock_archive
from app.archive.tables.reviews import Review
from app.core.audit import audit_change
from app.pipeline.engine.choice import engine_options
from celebvoices.base.messages import Message

TARGET_PRECISION = 0.98
FEWEST_REVIEWS = 20
LATEST_REVIEWS = 10_000


@dataclass(frozen=True)
class Score:
    """The reviewed proposals whose confidence lay in a range."""

    lowest: float
    highest: float
    reviewed: int
    right: int
    precision: float | None
    at_least: float | None
    """The lower end of the 95% Wilson interval."""


@dataclass(frozen=True)
class Precision:
    threshold: float
    """The confidence from which a segment is named."""
    is_retuned: bool
    named: Score
    suggested: Score
    bands: list[Score]
    target: float
    offer: Score | None
    """From the lowest threshold that meets the target; None while the reviews are too few to tell."""


def _verdicts(session: Session, since: datetime | None) -> list[tuple[float, bool]]:
    """The confidence of each reviewed proposal, and whether the last word on it agreed."""
    columns = Review.id, Review.replaced_by_id, Review.speaker_id
    priors = Review.prior_speaker_id, Review.prior_status, Review.prior_confidence
    latest = select(*columns, *priors).order_by(Review.id.desc()).limit(LATEST_REVIEWS)
    if since:
        latest = latest.where(Review.created_at >= since)
    last_word: dict[int, int | None] = {}
    verdicts = []
    for review_id, replaced_by_id, speaker_id, proposed_id, status, confidence in session.execute(latest):
        last_word[review_id] = last_word.get(replaced_by_id or 0, speaker_id)
        if proposed_id and status in ("named", "suggested"):
            verdicts.append((confidence, last_word[review_id] == proposed_id))
    return verdicts


def _score(verdicts: list[tuple[float, bool]], lowest: float, highest: float) -> Score:
    counts = Counter(
        right
        for confidence, right in verdicts
        if lowest <= confidence < highest or confidence == highest == 1
    )
    if not (n := counts.total()):
        return Score(lowest, highest, 0, 0, None, None)
    p, z2 = counts[True] / n, 1.96**2
    at_least = (p + z2 / (2 * n) - sqrt(z2 * (p * (1 - p) / n + z2 / (4 * n * n)))) / (1 + z2 / n)
    return Score(lowest, highest, n, counts[True], p, max(0.0, at_least))


def retune(verdicts: list[tuple[float, bool]], target: float) -> float | None:
    """The lowest confidence of a right proposal from which the reviewed ones reach the target precision."""
    threshold, right = None, 0
    # Among equals the wrong ones come first, since a threshold cannot part them.
    for n, (confidence, is_right) in enumerate(sorted(verdicts, key=lambda v: (-v[0], v[1])), 1):
        right += is_right
        if is_right and n >= FEWEST_REVIEWS and right >= target * n:
            threshold = confidence
    return threshold


def measure_precision(session: Session, target: float = TARGET_PRECISION) -> Precision:
    archive = get_archive(session)
    threshold = engine_options(archive).named_confidence
    verdicts = _verdicts(session, archive.upgraded_at)
    offer = retune(verdicts, target)
    return Precision(
        threshold=threshold,
        is_retuned=archive.named_confidence is not None,
        named=_score(verdicts, threshold, 1),
        suggested=_score(verdicts, 0, threshold),
        bands=[_score(verdicts, tenth / 10, (tenth + 1) / 10) for tenth in range(10)],
        target=target,
        offer=None if offer is None else _score(verdicts, offer, 1),
    )


def apply_threshold(session: Session, named_confidence: float | None) -> None:
    """Decide the whole archive again at this threshold, or at the setting's for None."""
    archive = lock_archive(session)
    before, archive.named_confidence = archive.named_confidence, named_confidence
    note_change(session)
    audit_change(
        session,
        "threshold.apply",
        None,
        Message("threshold"),
        {"confidence": before},
        {"confidence": named_confidence},
    )
