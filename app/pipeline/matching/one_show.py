"""Matching one show, with every classifier's score."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from app.archive.segments.decisions import UNKNOWN, Decision
from app.archive.segments.layout import Draft
from app.archive.segments.writing import drafts_of, write_show
from app.archive.shows.files import load_description
from app.archive.shows.results import record_results
from app.archive.tables.shows import Show
from app.core.database import transaction
from app.core.errors import Conflict
from app.jobs import Run
from app.pipeline.engine.gallery import CurrentGallery
from app.pipeline.matching import JOB
from app.pipeline.writing import Outdated, locked_archive
from celebvoices.matching.decision import Match
from celebvoices.matching.evidence import evidence
from celebvoices.voices.description import Description


def as_decision(match: Match) -> Decision:
    return Decision(match.speaker, match.status, match.confidence, match.scores)


def decide_drafts(
    current: CurrentGallery, description: Description, drafts: Sequence[Draft]
) -> list[Decision]:
    """A decision for each draft. A confirmed one gets the scores of the speaker whom it was given."""
    if not description.segments:
        return [UNKNOWN] * len(drafts)
    # A turn that reviews cut up is matched once, minding what was rejected for its longest draft.
    by_length = sorted(drafts, key=lambda draft: draft.end_ms - draft.start_ms)
    longest = {draft.position: draft for draft in by_length if draft.position is not None}
    rejected = {position: draft.rejected for position, draft in longest.items() if draft.rejected}
    matcher, gallery = current.matcher, current.gallery
    if description.engine == "neural":
        # The classic scores cost most and decide nothing, so only those who are heard get them.
        matches = matcher.decide(evidence(description), gallery, rejected)
        heard = {match.speaker for match in matches} | {p.review.speaker_id for p in drafts if p.review}
        gallery = current.whole_models(heard)
        tables = matcher.scores(description, gallery)
    else:
        tables = matcher.scores(description, gallery)
        matches = matcher.judge(description, tables, gallery, rejected)

    def decide(draft: Draft) -> Decision:
        if draft.position is None or not description.seconds[draft.position]:
            return UNKNOWN
        decision = as_decision(matches[draft.position])
        if draft.review and draft.review.speaker_id:
            decision = Decision(draft.review.speaker_id, "confirmed", 1.0)
        if decision.speaker_id is None or decision.speaker_id not in current.speakers:
            return decision
        cell = draft.position, gallery.ids.index(decision.speaker_id)
        return decision._replace(
            scores={name: round(float(table[cell]), 3) for name, table in tables.items()}
        )

    return list(map(decide, drafts))


def require_same_reviews(
    session: Session, show: Show, description: Description, drafts: Sequence[Draft]
) -> None:
    def outline(some: Sequence[Draft]) -> list[object]:
        return [(draft._replace(review=None), draft.review and draft.review.speaker_id) for draft in some]

    if outline(drafts_of(session, show.id, description.segments)) != outline(drafts):
        raise Outdated


def match_show(run: Run, current: CurrentGallery, show_id: int) -> None:
    """Decide a show's segments again from its description. One of another model is left as it is."""
    description, drafts, decisions, failure = None, [], [], None
    with transaction() as session:
        show = session.get(Show, show_id)
        analysis = show.analysis if show else None
        if analysis and analysis.model == current.model:
            try:
                description = load_description(analysis)
                drafts = drafts_of(session, show_id, description.segments)
            except Conflict as error:
                failure = error.message
    if description:
        decisions = decide_drafts(current, description, drafts)
    with locked_archive(run) as (session, archive):
        if (show := session.get(Show, show_id)) is None:
            return
        current.require_current(archive)
        if (show.analysis and show.analysis.file) != (analysis and analysis.file):
            raise Outdated
        if description:
            require_same_reviews(session, show, description, drafts)
            write_show(session, show, description.segments, decisions)
            record_results(session, JOB, current.recipe, Show.id == show.id)
        elif failure and show.status == "ready":
            show.status, show.error = "failed", failure
        show.needs_matching = False
