"""A worker's side of samples: describing them, and building voice models from them."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.archive.descriptions.changes import note_change, note_headcount
from app.archive.descriptions.outdated import keep_descriptions, waiting_samples
from app.archive.tables.archive import Archive
from app.archive.tables.speakers import Sample, Speaker
from app.core.database import transaction
from app.core.records import identity
from app.core.storage import discard, remove, store, stored
from app.jobs import Run, Stopped, Wait
from app.pipeline.engine.choice import require_model
from app.pipeline.engine.gallery import load_gallery
from app.pipeline.engine.loading import listen, load_engine
from app.pipeline.writing import Outdated, locked_archive
from celebvoices.base.errors import MediaError, ModelMismatch, NotEnoughSpeech
from celebvoices.base.messages import Message
from celebvoices.matching.gallery import Gallery
from celebvoices.voices.description import SampleDescription


def _describe(run: Run, sample: Sample) -> SampleDescription:
    if not stored(sample.file).is_file():
        raise MediaError(Message("sample_missing", filename=sample.filename))
    try:
        description = load_engine().describe_sample(listen(run, sample.file))
    except (MediaError, NotEnoughSpeech) as error:
        raise type(error)(Message("in_file", filename=sample.filename, cause=error.message)) from error
    if description.model != load_engine().model:
        raise Wait(Message("engine_changed"), 0)
    return description


def enrol_sample(run: Run, sample_id: int) -> None:
    """Make a queued sample part of its speaker's model. Two workers may try at once: one of them counts."""
    with transaction() as session:
        sample = session.get(Sample, sample_id)
    if sample is None or sample.status != "queued":
        return None
    description = _describe(run, sample)
    while True:
        with transaction() as session:
            speaker_id = session.scalar(select(Sample.speaker_id).filter_by(id=sample_id, status="queued"))
        with suppress(Outdated):
            return _build_model(run, speaker_id, {sample_id: description}) if speaker_id else None


def describe_again(run: Run, speaker_id: int) -> None:
    """Bring a speaker's samples to today's method. Their model stands until the next one replaces it."""
    theirs = Sample.speaker_id == speaker_id
    with transaction() as session:
        samples = session.scalars(select(Sample).where(theirs, waiting_samples())).all()
    described = {}
    for sample in samples:
        try:
            described[sample.id] = _describe(run, sample)
        except (MediaError, NotEnoughSpeech) as error:
            with locked_archive(run) as (session, _):
                keep_descriptions(session, Sample.id == sample.id, error.message)
    while True:
        with transaction() as session:
            left = session.scalars(select(Sample.id).where(theirs, waiting_samples())).all()
        new = {sample_id: described[sample_id] for sample_id in left if sample_id in described}
        with suppress(Outdated):
            return _build_model(run, speaker_id, new) if new else None


def enrol_waiting(run: Run, accepted_by: datetime) -> None:
    """Enrol the samples that are still queued, so that a show need not wait for other workers."""
    with transaction() as session:
        waiting = select(Sample.id).filter_by(status="queued").where(Sample.created_at <= accepted_by)
        sample_ids = session.scalars(waiting.order_by(Sample.id.desc())).all()
    for sample_id in sample_ids:
        with suppress(MediaError, NotEnoughSpeech):  # the sample's own job reports it
            enrol_sample(run, sample_id)


def rebuild_stale_models(run: Run) -> None:
    while True:
        with transaction() as session:
            speaker_id = session.scalar(select(Speaker.id).where(Speaker.model_is_stale).limit(1))
        if speaker_id is None:
            return
        with suppress(Outdated):
            _build_model(run, speaker_id, {})


def _ready_files(session: Session, speaker_id: int) -> dict[int, str]:
    ready = select(Sample.id, Sample.description_file).filter_by(speaker_id=speaker_id, status="ready")
    return {sample_id: str(name) for sample_id, name in session.execute(ready)}


def _load_ready(speaker_id: int) -> tuple[dict[int, str], dict[int, SampleDescription]]:
    with transaction() as session:
        files = _ready_files(session, speaker_id)
        try:
            return files, {
                sample_id: SampleDescription.load(stored(name)) for sample_id, name in files.items()
            }
        except FileNotFoundError:
            if files != _ready_files(session, speaker_id):
                raise Outdated from None
            raise


def _refuse_namesakes_voice(run: Run, speaker_id: int, likenesses: Mapping[int, int | None]) -> bool:
    """Fail each queued sample that has the voice of a namesake: two models of one person name neither."""
    if not any(likenesses.values()):
        return False
    refused = False
    with locked_archive(run) as (session, _):
        queued = select(Sample).filter_by(speaker_id=speaker_id, status="queued")
        for sample in session.scalars(queued.where(Sample.id.in_(likenesses))).all():
            like = likenesses[sample.id]
            other = session.get(Speaker, like) if like else None
            if other and identity(other.name) == identity(sample.speaker.name):
                sample.status, sample.like_speaker, refused = "failed", other, True
                sample.error = Message("voice_of_namesake", name=other.name, speaker_id=other.id)
    return refused


def _build_model(run: Run, speaker_id: int, new: Mapping[int, SampleDescription]) -> None:
    """Build a speaker's model from their ready samples and the new ones, and publish all of it at once."""
    files, ready = _load_ready(speaker_id)
    samples = dict(sorted({**ready, **new}.items()))
    current = load_gallery()
    for description in new.values():
        require_model(
            Archive(engine=current.engine, model=current.model), description.engine, description.model
        )
    others = Gallery({other: model for other, model in current.speakers.items() if other != speaker_id})
    checks = {
        sample_id: current.matcher.check_sample(
            sample, [s for s in samples.values() if s is not sample], others
        )
        for sample_id, sample in samples.items()
    }
    if _refuse_namesakes_voice(run, speaker_id, {each: checks[each].like_speaker for each in new}):
        raise Outdated
    model_file = (
        store("models", ".npz", current.matcher.enrol(list(samples.values())).save) if samples else None
    )
    new_files = {sample_id: store("samples", ".npz", sample.save) for sample_id, sample in new.items()}
    try:
        with locked_archive(run) as (session, archive):
            speaker = session.get(Speaker, speaker_id)
            due = select(Sample.id).filter_by(speaker_id=speaker_id)
            due_ids = set(session.scalars(due.where((Sample.status == "queued") | waiting_samples())))
            if speaker is None or files != _ready_files(session, speaker_id) or not due_ids >= set(new):
                raise Outdated
            for sample in (sample for sample in speaker.samples if sample.id in samples):
                if sample.id in new:
                    description = new[sample.id]
                    require_model(archive, description.engine, description.model)
                    discard(session, sample.description_file)
                    sample.status, sample.description_file = "ready", new_files[sample.id]
                    sample.method, sample.error = description.method, None
                    sample.speech_ms, sample.dropped = (
                        description.speech_ms,
                        list(map(list, description.dropped)),
                    )
                like = checks[sample.id].like_speaker
                sample.unlike_own = checks[sample.id].unlike_own
                sample.like_speaker = session.get(Speaker, like) if like else None
            if not samples:
                unheard = update(Sample).filter_by(like_speaker_id=speaker_id, status="ready")
                session.execute(unheard.values(like_speaker_id=None))
            note_headcount(session, bool(model_file) - bool(speaker.model_file))
            if model_file or speaker.model_file:
                note_change(session, speaker.id, speaker.model_file)
            speaker.model_file, speaker.model_is_stale = model_file, False
    except Outdated, Stopped, ModelMismatch:
        remove(model_file, *new_files.values())
        raise
