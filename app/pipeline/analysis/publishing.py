"""Matching a description and making it the show's, in one transaction."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy.orm import Session

from app.archive.descriptions.matrices import append_evidence, restore_evidence
from app.archive.events import ShowPublished
from app.archive.segments.decisions import Decision
from app.archive.segments.writing import drafts_of, write_show
from app.archive.shows.files import (
    release_analysis,
)
from app.archive.shows.results import record_results
from app.archive.tables.shows import Analysis, Show
from app.core.database import now, transaction
from app.core.events import announce
from app.core.storage import remove, store
from app.jobs import Run, Stopped, Wait
from app.pipeline import matching
from app.pipeline.analysis.grouping import Neighbours
from app.pipeline.engine.gallery import load_gallery
from app.pipeline.enrolment.service import enrol_waiting, rebuild_stale_models
from app.pipeline.erasure.times import erased_times, erased_voices, positions_in
from app.pipeline.matching.one_show import decide_drafts, require_same_reviews
from app.pipeline.writing import Outdated, locked_archive
from celebvoices.base.errors import CelebvoicesError
from celebvoices.base.messages import Message
from celebvoices.voices.description import Description


class Result(NamedTuple):
    analysis: Analysis
    """New, or else a repeat's."""
    description: Description
    is_intricate: bool = False
    """Releases before 0.3.0 heard such a recording otherwise."""


def publish_new(run: Run, show: Show, result: Result, withheld: Sequence[int] = ()) -> None:
    """Store a description, less what has been erased. The voices of `withheld` segments get no centre."""
    analysis, description, _ = result
    with transaction() as session:
        analysis.erased = erased_times(session, show)
    description = description.erased(positions_in(description.segments, analysis.erased))
    neighbours = None
    if description.voiceprints is not None:
        voices = erased_voices(description) | {description.segments[n].voice for n in withheld}
        neighbours = Neighbours(description, voices)
    restore_evidence(run.progress)
    analysis.engine, analysis.model = description.engine, description.model
    analysis.file = store("descriptions", ".npz", description.save)
    try:
        publish(run, show, result._replace(description=description), neighbours)
    except Stopped, Wait, CelebvoicesError:
        remove(analysis.file)
        raise


def publish(run: Run, show: Show, result: Result, neighbours: Neighbours | None = None) -> None:
    """Match without the lock, and begin again if the speakers or the reviews change meanwhile."""
    description, started_at = result.description, now()
    while True:
        enrol_waiting(run, accepted_by=started_at)
        rebuild_stale_models(run)
        current = load_gallery()
        if current.model not in (None, description.model):
            raise Wait(Message("engine_changed"), 0)
        with transaction() as session:
            drafts = drafts_of(session, show.id, description.segments)
        with suppress(Outdated):
            decisions = decide_drafts(current, description, drafts)
            with locked_archive(run) as (session, archive):
                current.require_current(archive)
                require_same_reviews(session, show, description, drafts)
                analysis = _still_valid(session, show, result.analysis)
                if neighbours and description.segments:
                    analysis.first_row = append_evidence(session, description)
                    analysis.row_count = len(description.segments)
                    neighbours.group(session, analysis)
                record_results(session, matching.JOB, current.recipe, Show.id == show.id)
                return _write(session, show.id, result._replace(analysis=analysis), decisions)


def _still_valid(session: Session, show: Show, analysis: Analysis) -> Analysis:
    """The analysis as this session knows it, unless something was erased from it meanwhile."""
    if analysis.id is not None:
        shared = session.get(Analysis, analysis.id)
        if shared is None or shared.file != analysis.file:
            raise Wait(Message("shared_analysis_changed"), 0)
        analysis = shared
    if erased_times(session, show) != (analysis.erased or []):
        raise Wait(Message("erased_meanwhile"), 0)
    return analysis


def _write(session: Session, show_id: int, result: Result, decisions: Sequence[Decision]) -> None:
    show = session.get_one(Show, show_id)
    earlier, show.analysis = show.analysis, result.analysis
    show.status, show.error, show.duration_ms = "ready", None, result.description.duration_ms
    show.ready_at, show.wants_fresh_analysis, show.needs_matching = show.ready_at or now(), False, False
    write_show(session, show, result.description.segments, decisions, is_new=True)
    release_analysis(session, earlier)
    sounds_different = earlier is not None and _sounds_different(earlier, result)
    announce(session, ShowPublished(show.id, sounds_different, is_first=earlier is None))


def _sounds_different(earlier: Analysis, result: Result) -> bool:
    is_same_track = earlier.track == result.analysis.track
    is_same_length = abs(earlier.duration_ms - result.analysis.duration_ms) <= 100
    return result.is_intricate or (is_same_track and not is_same_length)
