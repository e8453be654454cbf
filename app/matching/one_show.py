"""Matching one show, with every classifier's score."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from celebvoices.description import Description
from celebvoices.matching import Match

from app.database import transaction
from app.errors import Conflict
from app.jobs import Run
from app.matching.gallery import Outdated, Roster, writing_turn
from app.segments.layout import Piece
from app.segments.writing import UNKNOWN, Decision, pieces_of, write_show
from app.shows.files import load_description
from app.shows.models import Show

if TYPE_CHECKING:
    from sqlalchemy.orm import Session


def as_decision(match: Match) -> Decision:
    """Rounded, so that the last bits of two ways to the same number do not count as a change."""
    if match.speaker is None or match.status == "unknown":
        return UNKNOWN
    scores = {name: round(float(score), 3) for name, score in match.scores.items()}
    return Decision(match.speaker, match.status, round(float(match.confidence), 4), scores)


def decide_pieces(roster: Roster, description: Description, pieces: Sequence[Piece]) -> list[Decision]:
    """A decision for each piece. A confirmed one gets the scores of the speaker whom it was given."""
    if not roster.speakers or not description.segments:
        return [UNKNOWN] * len(pieces)
    # A turn that reviews cut up is matched once, minding what was rejected for its longest piece.
    by_length = sorted(pieces, key=lambda piece: piece.end_ms - piece.start_ms)
    rejected = {
        p.position: set(p.rejected) & set(roster.speakers) for p in by_length if p.position is not None
    }
    matches = roster.matcher.match(
        description, roster.gallery, rejected={n: r for n, r in rejected.items() if r}
    )
    decisions = [UNKNOWN if p.position is None else as_decision(matches[p.position]) for p in pieces]
    overruled = [
        (n, piece.position, piece.review.speaker_id)
        for n, piece in enumerate(pieces)
        if piece.review and piece.position is not None and piece.review.speaker_id != decisions[n].speaker_id
        if piece.review.speaker_id is not None and piece.review.speaker_id in roster.speakers
    ]
    if overruled:
        table, columns = roster.matcher.scores(description, roster.gallery), list(roster.speakers)
        for n, position, speaker_id in overruled:
            scores = {
                name: float(values[position, columns.index(speaker_id)]) for name, values in table.items()
            }
            decisions[n] = as_decision(Match(speaker_id, "named", 1.0, scores))
    return decisions


def require_same_reviews(
    session: "Session", show: Show, description: Description, pieces: Sequence[Piece]
) -> None:
    def outline(some: Sequence[Piece]) -> list[object]:
        return [(piece._replace(review=None), piece.review and piece.review.speaker_id) for piece in some]

    if outline(pieces_of(session, show.id, description.segments)) != outline(pieces):
        raise Outdated


def match_show(run: Run, roster: Roster, show_id: int) -> None:
    """Decide a show's segments again from its description. One of another model is left as it is."""
    description, pieces, decisions, failure = None, [], [], None
    with transaction() as session:
        show = session.get(Show, show_id)
        analysis = show.analysis if show else None
        if analysis and analysis.model == roster.model:
            try:
                description = load_description(analysis)
                pieces = pieces_of(session, show_id, description.segments)
            except Conflict as error:
                failure = str(error)
    if description:
        decisions = decide_pieces(roster, description, pieces)
    with writing_turn(run) as (session, archive):
        if (show := session.get(Show, show_id)) is None:
            return
        roster.require_current(archive)
        if (show.analysis and show.analysis.file) != (analysis and analysis.file):
            raise Outdated
        if description:
            require_same_reviews(session, show, description, pieces)
            write_show(session, show, description.segments, decisions)
        elif failure and show.status == "ready":
            show.status, show.error = "failed", failure
        show.needs_matching = False
