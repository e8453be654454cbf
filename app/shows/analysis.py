"""The analysis of a show: describe it once, match it, and publish all of that in one transaction."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.database import now, transaction
from app.errors import Conflict, Gone
from app.jobs import Run, Stopped, Wait
from app.matching.gallery import Outdated, load_engine, load_roster, writing_turn
from app.matching.matrices import append_evidence, restore_evidence
from app.matching.one_show import decide_pieces, require_same_reviews
from app.matching.state import require_model
from app.matching.upgrade import queue_shows
from app.playback.service import discard_copy, discard_outdated_copy, request_copy
from app.reports.changes import shows_changed
from app.segments.writing import pieces_of, write_show
from app.shows.files import load_description, media_stamp, release_analysis, require_media, verify_media
from app.shows.models import Analysis, Show
from app.speakers.enrolment import enrol_waiting, rebuild_stale_models
from app.speakers.erased import erased_times, erased_voices, positions_in
from app.speakers.erasure import erase_times
from app.storage import remove, store, stored
from app.voices.grouping import Neighbours
from celebvoices.base.errors import CelebvoicesError, MediaError
from celebvoices.media.decode import Audio
from celebvoices.voices.description import Description
from celebvoices.voices.regrouping import regrouped
lazy from celebvoices.voices.engine import Engine

NO_SPEECH = "No speech was found in this show."
DESCRIBING_SHARE = 0.97


def analyse_show(run: Run, show_id: int) -> None:
    engine = load_engine()
    with writing_turn(run) as (session, archive):
        show = session.get(Show, show_id)
        require_model(archive, engine.name, engine.model)
        if show is None:
            return None
        # Only an upgrade works on a ready show, whose earlier results stand meanwhile.
        earlier = show.analysis if show.status == "ready" else None
        if earlier and earlier.is_current(engine.model) and not earlier.regrouped:
            return None
        shared = _shared_analysis(session, show, engine.model, is_regrouped=False)
        if not earlier:
            show.status = "analysing"
    if shared:
        return publish(run, show, shared, load_description(shared))
    stamp = media_stamp(show.source)
    try:
        if show.analysis_id:
            verify_media(show, run.progress)
    except Gone, Conflict, OSError:
        if not earlier or earlier.model != engine.model:
            raise
        return _regroup(run, show, earlier, stamp)
    analysis, description = _describe(run, engine, show)
    if show.analysis_id and media_stamp(show.source) != stamp:
        raise Wait("The recording changed while it was being analysed.", 60)
    return _publish_new(run, show, analysis, description)


def _shared_analysis(session: Session, show: Show, model: str, *, is_regrouped: bool) -> Analysis | None:
    """A repeat's analysis, less whatever has been erased from this show. The archive must be locked."""
    if show.wants_fresh_analysis:
        return None
    twins = session.scalars(
        select(Show).filter_by(sha256=show.sha256, track=show.track).where(Show.id != show.id)
    ).all()
    for analysis in filter(None, (twin.analysis for twin in twins)):
        if (
            analysis.is_current(model)
            and analysis.regrouped == is_regrouped
            and stored(analysis.file).is_file()
        ):
            erase_times(session, analysis, erased_times(session, show))
            return analysis
    if any(twin.status == "analysing" for twin in twins):
        raise Wait("The same recording is being analysed for another show.")
    return None


def _regroup(run: Run, show: Show, earlier: Analysis, stamp: str) -> None:
    """Improve a show that cannot be heard again, as far as its stored description allows."""
    with writing_turn(run) as (session, _):
        present = session.get_one(Show, show.id)
        if (present.source, present.media_expired_at) != (show.source, show.media_expired_at):
            raise Wait("The recording has just been added again.", 0)
        present.unusable_media, present.error = stamp, None
        earlier = session.get_one(Analysis, earlier.id)
        if earlier.is_current(earlier.model):
            return None
        shared = _shared_analysis(session, show, earlier.model, is_regrouped=True)
        stored_description = load_description(shared or earlier)
    if shared:
        return publish(run, show, shared, stored_description)
    kept = ("duration_ms", "has_video", "track", "live_tracks", "notes", "partly_heard")
    analysis = Analysis(regrouped=True, **{name: getattr(earlier, name) for name in kept})
    # The rest of an erased voice stays out of Discover, whichever voice it now falls to.
    withheld = np.isin(stored_description.voices, list(erased_voices(stored_description)))
    return _publish_new(run, show, analysis, regrouped(stored_description), np.flatnonzero(withheld).tolist())


def _describe(run: Run, engine: Engine, show: Show) -> tuple[Analysis, Description]:
    try:
        audio = Audio(require_media(show), show.track, surveying=lambda seconds: run.progress())
        expected = audio.expected_seconds

        def advance(seconds: float) -> None:
            run.progress(DESCRIBING_SHARE * min(1, seconds / expected) if expected else None)

        description = engine.analyse(audio, progress=advance)
    except MediaError as error:
        raise MediaError(f"{show.filename}: {error}") from error
    if show.analysis_id and audio.is_intricate:
        discard_copy(show)  # an earlier release's may have the tone, or another programme's picture
    analysis = Analysis(
        duration_ms=description.duration_ms,
        has_video=audio.video is not None,
        track=audio.track.number,
        live_tracks=[{"number": track.number, "label": track.label} for track in audio.live_tracks],
        notes=audio.notes + ([] if description.segments else [NO_SPEECH]),
        partly_heard=bool(audio.notes),
    )
    return analysis, description


def _publish_new(
    run: Run, show: Show, analysis: Analysis, description: Description, withheld: Sequence[int] = ()
) -> None:
    """Store a description, less what has been erased. The voices of `withheld` segments get no centre."""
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
        publish(run, show, analysis, description, neighbours)
    except Stopped, Wait, CelebvoicesError:
        remove(analysis.file)
        raise


def publish(
    run: Run, show: Show, analysis: Analysis, description: Description, neighbours: Neighbours | None = None
) -> None:
    """Match a description and make it the show's. `analysis` is new, or else a repeat's."""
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
            if erased_times(session, show) != (analysis.erased or []):
                raise Wait("A speaker has just been erased from this recording.", 0)
            if neighbours and description.segments:
                analysis.first_row = append_evidence(session, description)
                analysis.row_count = len(description.segments)
                neighbours.group(session, analysis)
            show = session.get_one(Show, show.id)
            if not analysis.regrouped:
                discard_outdated_copy(show, analysis)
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
            if not analysis.regrouped:
                # Repeats that have lost their media can share this.
                session.execute(update(Show).filter_by(sha256=show.sha256).values(unusable_media=None))
                queue_shows(session, Show.sha256 == show.sha256)
                request_copy(session, show)
            return
