"""The recordings that a speaker's voice model is built from. Only a person adds one."""

import hashlib
import shutil
from functools import partial
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from app.archive.descriptions.changes import erase_models
from app.archive.descriptions.contested import Scan, scan_models
from app.archive.events import SampleDeleted, SampleQueued
from app.archive.speakers.schemas import SampleEdit
from app.archive.tables.archive import lock_archive
from app.archive.tables.speakers import Sample, Speaker
from app.core.audit import audit, audit_change
from app.core.database import lock
from app.core.disk import require_space
from app.core.events import announce
from app.core.records import fetch
from app.core.storage import discard, move_in, store
from celebvoices.base.messages import Message


def add_sample(
    session: Session,
    speaker: Speaker,
    path: Path,
    filename: str,
    *,
    copy: bool = False,
    sha256: str | None = None,
) -> Sample:
    """Keep a recording as a sample, and queue it. The same bytes again are the sample that is there."""
    if sha256 is None:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    same = select(Sample).filter_by(speaker_id=speaker.id, sha256=sha256).where(Sample.status != "failed")
    if twin := session.scalar(same):
        return twin
    if copy:
        require_space(path.stat().st_size)
    name = store("samples", "", partial(shutil.copyfile, path)) if copy else move_in("samples", path)
    lock(session, f"samples of {speaker.id}")
    if twin := session.scalar(same):  # added meanwhile
        discard(session, name)
        return twin
    return keep_sample(session, speaker, Sample(filename=filename, file=name, sha256=sha256))


def keep_sample(session: Session, speaker: Speaker, sample: Sample) -> Sample:
    same = {"show_id": sample.show_id, "start_ms": sample.start_ms, "end_ms": sample.end_ms}
    if sample.show_id and (twin := session.scalar(select(Sample).filter_by(speaker_id=speaker.id, **same))):
        discard(session, sample.file)
        return twin
    sample.speaker = speaker
    session.add(sample)
    session.flush()
    announce(session, SampleQueued(sample.id))
    audit(session, "sample.add", sample.id, Message("sample_of", name=speaker.name, filename=sample.filename))
    return sample


def edit_sample(session: Session, sample_id: int, changes: SampleEdit) -> Sample:
    moving = [_speaker_id(session, sample_id), changes.speaker_id] if changes.speaker_id else []
    scan = scan_models(session, moving)
    lock_archive(session)
    sample = fetch(session, Sample, sample_id)
    before = _facts(sample)
    sample.filename = changes.filename or sample.filename
    if changes.speaker_id not in (None, sample.speaker_id):
        former = sample.speaker
        give_sample(session, sample, fetch(session, Speaker, changes.speaker_id or 0))
        drop_model(session, former, scan)
        drop_model(session, sample.speaker, scan)
    audit_change(session, "sample.edit", sample.id, sample.filename, before, _facts(sample))
    return sample


def _speaker_id(session: Session, sample_id: int) -> int | None:
    return session.scalar(select(Sample.speaker_id).filter_by(id=sample_id))


def _facts(sample: Sample) -> dict[str, str]:
    return {"filename": sample.filename, "speaker": sample.speaker.name}


def give_sample(session: Session, sample: Sample, speaker: Speaker) -> None:
    """With the speaker whom it sounded like it needs no advice, and is enrolled if it was refused."""
    sample.speaker = speaker
    if sample.like_speaker_id == speaker.id:
        sample.like_speaker = None
        if sample.status == "failed":
            sample.status, sample.error = "queued", None
            announce(session, SampleQueued(sample.id))


def delete_sample(session: Session, sample_id: int) -> None:
    scan = scan_models(session, [_speaker_id(session, sample_id)])
    lock_archive(session)
    sample = fetch(session, Sample, sample_id)
    if sample.status == "ready":
        drop_model(session, sample.speaker, scan)
    erase_sample(session, sample)
    audit(
        session,
        "sample.delete",
        sample.id,
        Message("sample_of", name=sample.speaker.name, filename=sample.filename),
    )
    session.delete(sample)


def erase_sample(session: Session, sample: Sample) -> None:
    announce(session, SampleDeleted(sample.id))
    discard(session, sample.file, sample.description_file)


def drop_model(session: Session, speaker: Speaker, scan: Scan) -> None:
    """Erase a speaker's voice models now. A worker builds another from the samples that are left."""
    erase_models(session, speaker.id, speaker.model_file, scan)
    speaker.model_file, speaker.model_is_stale = None, True


def doubtful_samples(session: Session) -> list[Sample]:
    """Those that failed, could not be described again, or may be of somebody else."""
    doubtful = Sample.error.is_not(None) | Sample.unlike_own | Sample.like_speaker_id.is_not(None)
    return list(session.scalars(select(Sample).where(doubtful).options(joinedload(Sample.speaker))))


def enrol_again(session: Session, sample: Sample) -> None:
    discard(session, sample.description_file)
    sample.status, sample.description_file, sample.error = "queued", None, None
    announce(session, SampleQueued(sample.id))
