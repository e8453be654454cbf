"""Bringing the whole archive up to date after voice models or the threshold changed.

Under `neural` a scan of the evidence matrix finds the few segments that the change can affect, and names
them at once. Their shows are then matched one by one, which adds the classic scores.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from app.archive.descriptions.contested import needs_sweep, read_contested_rows
from app.archive.descriptions.matrices import EVIDENCE, Rows, comparable_rows, restore_evidence
from app.archive.segments import writing
from app.archive.segments.decisions import Decision
from app.archive.shows.results import record_results
from app.archive.tables.archive import GalleryChange
from app.archive.tables.segments import Segment, Tally
from app.archive.tables.shows import Show
from app.core.database import transaction
from app.core.records import batches
from app.core.settings import get_settings
from app.core.storage import discard
from app.jobs import Run
from app.pipeline.engine.gallery import CurrentGallery, load_gallery, load_model
from app.pipeline.enrolment.service import rebuild_stale_models
from app.pipeline.matching import JOB
from app.pipeline.matching.one_show import as_decision, match_show
from app.pipeline.writing import Outdated, locked_archive
from celebvoices.matching.evidence import contested
from celebvoices.matching.gallery import Gallery

SHOWS_AT_ONCE = 20
ROWS_A_TRANSACTION = 8000


def match_archive(run: Run) -> None:
    restore_evidence(run.progress)
    while True:
        rebuild_stale_models(run)
        with suppress(Outdated):
            current = load_gallery()
            swept = _follow_changes(run, current)
            return _match_waiting_shows(run, current, 0.5 if swept else 0.0)


def _follow_changes(run: Run, current: CurrentGallery) -> bool:
    """Whether it took a sweep."""
    with transaction() as session:
        changes = session.scalars(select(GalleryChange)).all()
        if not changes:
            return False
        sweep = needs_sweep(session)
        comparable = comparable_rows(session, current.model) if sweep else None
    if comparable is not None:
        for numbers, rows in _affected_rows(run, current, changes, comparable):
            _decide_rows(run, current, numbers, rows)
    with locked_archive(run) as (session, archive):
        current.require_current(archive)
        theirs = select(Tally.show_id).where(Tally.speaker_id.in_({change.speaker_id for change in changes}))
        waiting = Show.id.in_(theirs) if sweep else Show.analysis_id.is_not(None)
        session.execute(update(Show).where(waiting, ~Show.needs_matching).values(needs_matching=True))
        if sweep and any(change.speaker_id is None for change in changes):
            record_results(session, JOB, current.recipe, Show.analysis.has(model=current.model))
        session.execute(delete(GalleryChange))
        discard(session, *(change.former_model_file for change in changes))
    return sweep


def _affected_rows(
    run: Run, current: CurrentGallery, changes: Sequence[GalleryChange], comparable: NDArray[np.bool_]
) -> Iterator[tuple[NDArray[np.intp], Rows]]:
    """Batches of evidence whose decision may have changed, with their row numbers."""
    models = [model for i, model in current.speakers.items() if any(c.speaker_id == i for c in changes)]
    # `contested` goes by confidence, which a fixed score threshold ignores.
    everywhere = get_settings().score_threshold is not None or any(c.speaker_id is None for c in changes)
    noted = np.zeros(max(len(EVIDENCE), len(comparable)), bool)
    try:
        for change in changes:
            if change.former_model_file and change.is_rows:
                noted[read_contested_rows(change.former_model_file)] = True
            elif change.former_model_file:
                models.append(load_model(change.former_model_file))
    except FileNotFoundError:
        everywhere = True
    changed = Gallery(dict(enumerate(models)))
    found: list[tuple[NDArray[np.intp], Rows]] = []
    for first, block in EVIDENCE.blocks(stop=len(comparable)):
        run.progress(0.5 * first / len(comparable))
        wanted = comparable[first : first + len(block)]
        if not everywhere:
            wanted = wanted & (noted[first : first + len(block)] | contested(block, changed))
        found.append((first + np.flatnonzero(wanted), block[wanted]))
        if sum(len(rows) for _, rows in found) >= ROWS_A_TRANSACTION or first + len(block) == len(comparable):
            numbers, rows = map(np.concatenate, zip(*found, strict=True))
            found = []
            for start in range(0, len(rows), ROWS_A_TRANSACTION):
                yield numbers[start : start + ROWS_A_TRANSACTION], rows[start : start + ROWS_A_TRANSACTION]


def _decide_rows(run: Run, current: CurrentGallery, numbers: NDArray[np.intp], rows: Rows) -> None:
    decisions = map(as_decision, current.matcher.decide(rows, current.gallery))
    by_row = dict(zip(numbers.tolist(), decisions, strict=True))
    # Most are as they were. Finding the others first keeps the turn at writing short.
    with transaction() as session:
        differing = {row.evidence_row: decision for row, decision in _differences(session, by_row)}
    if not differing:
        return
    with locked_archive(run) as (session, archive):
        current.require_current(archive)
        changes, waiting = [], set()
        for row, decision in _differences(session, differing):
            if decision.speaker_id and decision.speaker_id != row.speaker_id:
                waiting.add(row.show_id)
            if decision.speaker_id in row.rejected:
                continue  # matching its show finds the runner-up
            earlier_scores = row.scores if decision.speaker_id == row.speaker_id else {}
            changes.append((row, decision._replace(scores=earlier_scores | decision.scores)))
        writing.decide(session, changes)
        for show_ids in batches(waiting):
            session.execute(update(Show).where(Show.id.in_(show_ids)).values(needs_matching=True))


def _differences(session: Session, by_row: Mapping[int, Decision]) -> Iterator[tuple[Any, Decision]]:
    """The segments of these rows that stand otherwise, each with its new decision."""
    standing = select(
        *(Segment.evidence_row, Segment.speaker_id, Segment.status, Segment.confidence),
        *(Segment.id, Segment.show_id, Segment.voice_id, Segment.rejected, Segment.scores),
    )
    for numbers in batches(by_row):
        for row in session.connection().execute(standing.where(Segment.evidence_row.in_(numbers))).all():
            decision = by_row[row.evidence_row]
            if row[1:4] != decision[:3] and row.status != "confirmed":
                yield row, decision


def _match_waiting_shows(run: Run, current: CurrentGallery, progress_so_far: float) -> None:
    """Newest first. The list is read anew each time, so today's review does not wait for last year."""
    waiting = select(Show.id).filter_by(needs_matching=True)
    done = 0
    while True:
        with transaction() as session:
            left = session.scalar(select(func.count()).select_from(waiting.subquery())) or 0
            show_ids = session.scalars(waiting.order_by(Show.recency).limit(SHOWS_AT_ONCE)).all()
        if not show_ids:
            return
        for n, show_id in enumerate(show_ids):
            run.progress(progress_so_far + (1 - progress_so_far) * (done + n) / (done + left))
            match_show(run, current, show_id)
        done += len(show_ids)
