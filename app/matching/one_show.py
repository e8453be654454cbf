"""Matching one show, with every classifier's score."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from app.database import transaction
from app.errors import Conflict
from app.jobs import Run
from app.matching.gallery import Outdated, Roster, writing_turn
from app.segments.decisions import UNKNOWN, Decision
from app.segments.layout import Piece
from app.segments.writing import pieces_of, write_show
from app.shows.files import load_description
from app.shows.models import Show
from celebvoices.matching.decision import Match
from celebvoices.matching.evidence import evidence
from celebvoices.voices.description import Description


def as_decision(match: Match) -> Decision:
    return Decision(match.speaker, match.status, match.confidence, match.scores)


def decide_pieces(roster: Roster, description: Description, pieces: Sequence[Piece]) -> list[Decision]:
    """A decision for each piece. A confirmed one gets the scores of the speaker whom it was given."""
    if not description.segments:
        return [UNKNOWN] * len(pieces)
    # A turn that reviews cut up is matched once, minding what was rejected for its longest piece.
    by_length = sorted(pieces, key=lambda piece: piece.end_ms - piece.start_ms)
    longest = {piece.position: piece for piece in by_length if piece.position is not None}
    rejected = {position: piece.rejected for position, piece in longest.items() if piece.rejected}
    matcher, gallery = roster.matcher, roster.gallery
    if description.engine == "neural":
        # The classic scores cost most and decide nothing, so only those who are heard get them.
        matches = matcher.decide(evidence(description), gallery, rejected)
        heard = {match.speaker for match in matches} | {p.review.speaker_id for p in pieces if p.review}
        gallery = roster.whole_models(heard)
        tables = matcher.scores(description, gallery)
    else:
        tables = matcher.scores(description, gallery)
        matches = matcher.judge(description, tables, gallery, rejected)

    def decide(piece: Piece) -> Decision:
        if piece.position is None or not description.seconds[piece.position]:
            return UNKNOWN
        decision = as_decision(matches[piece.position])
        if piece.review and piece.review.speaker_id:
            decision = Decision(piece.review.speaker_id, "confirmed", 1.0)
        if decision.speaker_id is None or decision.speaker_id not in roster.speakers:
            return decision
        cell = piece.position, gallery.ids.index(decision.speaker_id)
        return decision._replace(
            scores={name: round(float(table[cell]), 3) for name, table in tables.items()}
        )

    return list(map(decide, pieces))


def require_same_reviews(
    session: Session, show: Show, description: Description, pieces: Sequence[Piece]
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
