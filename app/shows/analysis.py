"""The analysis of a show: describe it once, match it, and publish all of that in one transaction."""

from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.database import now, transaction
from app.jobs import Run, Stopped, Wait
from app.matching.gallery import Outdated, load_engine, load_roster, writing_turn
from app.matching.matrices import EVIDENCE, evidence_in_use
from app.matching.one_show import decide_pieces, require_same_reviews
from app.matching.state import require_model
from app.playback.service import request_copy
from app.reports.changes import shows_changed
from app.segments.writing import pieces_of, write_show
from app.shows.files import load_description, release_analysis, require_media
from app.shows.models import Analysis, Show
from app.speakers.enrolment import enrol_waiting, rebuild_stale_models
from app.storage import remove, store, stored
from app.voices.grouping import Neighbours
from celebvoices.description import Description
from celebvoices.errors import CelebvoicesError, MediaError
from celebvoices.media.decode import Audio
from celebvoices.neural.evidence import evidence
lazy from celebvoices.engine import Engine

NO_SPEECH = "No speech was found in this show."
DESCRIBING_SHARE = 0.97


def analyse_show(run: Run, show_id: int) -> None:
    engine = load_engine()
    with writing_turn(run) as (session, archive):
        show = session.get(Show, show_id)
        require_model(archive, engine.name, engine.model)
        if show is None or (show.status == "ready" and show.analysis and show.analysis.model == engine.model):
            return None
        shared = _shared_analysis(session, show, engine.model)
        if show.status != "ready":  # through an upgrade, the earlier results stand
            show.status = "analysing"
    if shared:
        return publish(run, show, shared, load_description(shared))
    analysis, description = _describe(run, engine, show)
    try:
        publish(run, show, analysis, description)
    except Stopped, CelebvoicesError:
        remove(analysis.file)
        raise


def _shared_analysis(session: Session, show: Show, model: str) -> Analysis | None:
    if show.wants_fresh_analysis:
        return None
    twins = session.scalars(
        select(Show).filter_by(sha256=show.sha256, track=show.track).where(Show.id != show.id)
    ).all()
    for analysis in (twin.analysis for twin in twins):
        if analysis and analysis.model == model and stored(analysis.file).is_file():
            return analysis
    if any(twin.status == "analysing" for twin in twins):
        raise Wait("The same recording is being analysed for another show.")
    return None


def _describe(run: Run, engine: Engine, show: Show) -> tuple[Analysis, Description]:
    try:
        audio = Audio(require_media(show), show.track, surveying=lambda seconds: run.progress())
        expected = audio.expected_seconds

        def advance(seconds: float) -> None:
            run.progress(DESCRIBING_SHARE * min(1, seconds / expected) if expected else None)

        description = engine.analyse(audio, progress=advance)
    except MediaError as error:
        raise MediaError(f"{show.filename}: {error}") from error
    analysis = Analysis(
        engine=description.engine,
        model=description.model,
        file=store("descriptions", ".npz", description.save),
        duration_ms=description.duration_ms,
        has_video=audio.media.video is not None,
        track=audio.track.number,
        live_tracks=[{"number": track.number, "label": track.label} for track in audio.live_tracks],
        notes=audio.notes + ([] if description.segments else [NO_SPEECH]),
    )
    return analysis, description


def publish(run: Run, show: Show, analysis: Analysis, description: Description) -> None:
    """Match a description and make it the show's. `analysis` is new, or else a repeat's."""
    neighbours = (
        Neighbours(description) if analysis.id is None and description.voiceprints is not None else None
    )
    started_at = now()
    while True:
        enrol_waiting(run, accepted_by=started_at)
        rebuild_stale_models(run)
        roster = load_roster()
        with transaction() as session:
            pieces = pieces_of(session, show.id, description.segments)
        if roster.model not in (None, description.model):
            raise Wait("The archive has moved to another engine.", 0)
        try:
            decisions = decide_pieces(roster, description, pieces)
        except Outdated:
            continue
        with suppress(Outdated), writing_turn(run) as (session, archive):
            roster.require_current(archive)
            require_same_reviews(session, show, description, pieces)
            if analysis.id is not None:
                shared = session.get(Analysis, analysis.id)
                if shared is None or shared.file != analysis.file:
                    raise Wait("The analysis that it shares has changed.", 0)
                analysis = shared
            elif neighbours and description.segments:
                analysis.first_row = EVIDENCE.append(evidence(description), evidence_in_use(session))
                analysis.row_count = len(description.segments)
                neighbours.group(session, analysis)
            show = session.get_one(Show, show.id)
            earlier, show.analysis = show.analysis, analysis
            show.status, show.error, show.duration_ms = "ready", None, description.duration_ms
            show.ready_at, show.wants_fresh_analysis, show.needs_matching = (
                show.ready_at or now(),
                False,
                False,
            )
            write_show(session, show, description.segments, decisions)
            shows_changed(session, [show.id])
            release_analysis(session, earlier)
            request_copy(session, show)
            return
