"""Getting a description of a show: from a repeat, from its recording, or from an earlier one."""

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.shows.files import (
    load_description,
    media_stamp,
    require_media,
    verify_media,
)
from app.archive.tables.shows import Analysis, Show
from app.core.errors import Conflict, Gone
from app.core.storage import stored
from app.jobs import Run, Wait
from app.pipeline.analysis.publishing import Result, publish, publish_new
from app.pipeline.engine.choice import require_model
from app.pipeline.engine.loading import load_engine
from app.pipeline.erasure.service import erase_times
from app.pipeline.erasure.times import erased_times, erased_voices
from app.pipeline.writing import locked_archive
from celebvoices.base.errors import MediaError
from celebvoices.base.messages import Message
from celebvoices.media.decode import Audio
from celebvoices.voices.regrouping import regrouped
lazy from celebvoices.voices.engine import Engine

NO_SPEECH = Message("no_speech")
DESCRIBING_SHARE = 0.97


def analyse_show(run: Run, show_id: int) -> None:
    engine = load_engine()
    with locked_archive(run) as (session, archive):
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
        return publish(run, show, Result(shared, load_description(shared)))
    stamp = media_stamp(show.source)
    try:
        if show.analysis_id:
            verify_media(show, run.progress)
    except Gone, Conflict, OSError:
        if not earlier or earlier.model != engine.model:
            raise
        return _regroup(run, show, earlier, stamp)
    result = _describe(run, engine, show)
    if show.analysis_id and media_stamp(show.source) != stamp:
        raise Wait(Message("changed_while_analysing"), 60)
    return publish_new(run, show, result)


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
        raise Wait(Message("repeat_under_way"))
    return None


def _regroup(run: Run, show: Show, earlier: Analysis, stamp: str) -> None:
    """Improve a show that cannot be heard again, as far as its stored description allows."""
    with locked_archive(run) as (session, _):
        present = session.get_one(Show, show.id)
        if (present.source, present.media_expired_at) != (show.source, show.media_expired_at):
            raise Wait(Message("added_again"), 0)
        present.unusable_media, present.error = stamp, None
        earlier = session.get_one(Analysis, earlier.id)
        if earlier.is_current(earlier.model):
            return None
        shared = _shared_analysis(session, show, earlier.model, is_regrouped=True)
        stored_description = load_description(shared or earlier)
    if shared:
        return publish(run, show, Result(shared, stored_description))
    kept = ("duration_ms", "has_video", "track", "live_tracks", "notes", "partly_heard")
    analysis = Analysis(regrouped=True, **{name: getattr(earlier, name) for name in kept})
    # The rest of an erased voice stays out of Discover, whichever voice it now falls to.
    withheld = np.isin(stored_description.voices, list(erased_voices(stored_description)))
    return publish_new(
        run, show, Result(analysis, regrouped(stored_description)), np.flatnonzero(withheld).tolist()
    )


def _describe(run: Run, engine: Engine, show: Show) -> Result:
    try:
        audio = Audio(require_media(show), show.track, surveying=lambda seconds: run.progress())
        expected = audio.expected_seconds

        def advance(seconds: float) -> None:
            run.progress(DESCRIBING_SHARE * min(1, seconds / expected) if expected else None)

        description = engine.analyse(audio, progress=advance)
    except MediaError as error:
        raise MediaError(Message("in_file", filename=show.filename, cause=error.message)) from error
    analysis = Analysis(
        duration_ms=description.duration_ms,
        has_video=audio.video is not None,
        track=audio.track.number,
        live_tracks=[{"number": track.number, "label": track.label} for track in audio.live_tracks],
        notes=audio.notes + ([] if description.segments else [NO_SPEECH]),
        partly_heard=bool(audio.notes),
    )
    return Result(analysis, description, audio.is_intricate)
