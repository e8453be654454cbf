"""Erasing what describes a deleted speaker's segments: statistics, voiceprints and voice centres."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.descriptions.changes import request_matching
from app.archive.descriptions.matrices import CENTRES, EVIDENCE
from app.archive.segments.writing import forget_voices
from app.archive.shows.files import load_description
from app.archive.tables.shows import Analysis, Show
from app.core.storage import discard, store
from app.jobs import Run
from app.pipeline.erasure.times import Times, positions_in, times_of
from app.pipeline.writing import locked_archive
from celebvoices.matching.evidence import evidence


def erase_descriptions(run: Run, analysis_id: int, positions: Sequence[int]) -> None:
    """An analysis that has been replaced meanwhile has handed this erasure on to the next."""
    with locked_archive(run) as (session, _):
        if analysis := session.get(Analysis, analysis_id):
            analysis.erased = times_of(analysis, positions)
            _blank(session, analysis, positions)


def erase_times(session: Session, analysis: Analysis, times: Times) -> None:
    """Erase from an analysis what was erased from others of its recording. `times` include its own."""
    if times != times_of(analysis):
        _blank(session, analysis, positions_in(load_description(analysis, statistics=False).segments, times))
    analysis.erased = times


def _blank(session: Session, analysis: Analysis, positions: Sequence[int]) -> None:
    erased = load_description(analysis).erased(sorted(set(positions)))
    discard(session, analysis.file)
    analysis.file = store("descriptions", ".npz", erased.save)
    # Rows past the end have yet to be made, and will be from the new file.
    if analysis.first_row is not None and analysis.first_row < len(EVIDENCE):
        EVIDENCE.write(analysis.first_row, evidence(erased))
    voices = {erased.segments[position].voice for position in positions}
    for n, (voice, _) in enumerate(analysis.voices):
        if voice in voices and analysis.first_centre is not None:
            CENTRES.blank(analysis.first_centre + n, 1)
    analysis.voices = [[voice, 0 if voice in voices else voice_id] for voice, voice_id in analysis.voices]
    shows = session.scalars(select(Show).filter_by(analysis_id=analysis.id)).all()
    forget_voices(session, [show.id for show in shows], voices)
    for show in shows:
        show.needs_matching = True
    request_matching(session)
