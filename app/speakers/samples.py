"""The recordings that a speaker's voice model is built from. Only a person adds one."""

import hashlib
import shutil
from functools import partial
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from app.accounts.audit import audit, audit_change
from app.database import lock
from app.disk import require_space
from app.errors import Conflict, Invalid
from app.formatting import clock
from app.jobs import cancel_jobs, enqueue
from app.matching.state import erase_models, lock_archive
from app.playback.previews import sample_sound_path
from app.playback.service import copy_path
from app.records import fetch
from app.segments.models import Segment
from app.shows.files import require_same_media
from app.shows.models import Show
from app.speakers.models import Sample, Speaker
from app.speakers.schemas import SampleEdit
from app.storage import discard, move_in, store
from celebvoices.media.encode import extract_sample

LONGEST_STRETCH_MS = 10 * 60_000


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


def cut_sample(show: Show, start_ms: int, end_ms: int) -> Sample:
    """Copy a stretch of a show, for `keep_sample`. It decodes, so call it before writing to the database."""
    if show.analysis is None:
        raise Conflict(f"Show {show.id} has not been analysed yet.")
    end_ms = min(end_ms, show.analysis.duration_ms)
    if not 1000 <= end_ms - start_ms <= LONGEST_STRETCH_MS:
        raise Invalid(
            f"Choose 1 second to 10 minutes of the show, which ends at {clock(show.analysis.duration_ms)}.",
            field="end",
        )
    # The playback copy seeks at once, where a broadcast stream would be decoded from its start.
    copy = copy_path(show)
    source, track = (
        (copy, None) if copy and copy.exists() else (require_same_media(show), show.analysis.track)
    )
    file = store(
        "samples", ".flac", lambda path: extract_sample(source, path, start_ms / 1000, end_ms / 1000, track)
    )
    filename = f"{show.title}, {clock(start_ms)} to {clock(end_ms)}"
    return Sample(filename=filename, file=file, show_id=show.id, start_ms=start_ms, end_ms=end_ms)


def cut_segment(segment: Segment) -> Sample:
    return cut_sample(
        segment.show, segment.start_ms, min(segment.end_ms, segment.start_ms + LONGEST_STRETCH_MS)
    )


def keep_sample(session: Session, speaker: Speaker, sample: Sample) -> Sample:
    same = {"show_id": sample.show_id, "start_ms": sample.start_ms, "end_ms": sample.end_ms}
    if sample.show_id and (twin := session.scalar(select(Sample).filter_by(speaker_id=speaker.id, **same))):
        discard(session, sample.file)
        return twin
    sample.speaker_id = speaker.id
    session.add(sample)
    session.flush()
    _queue(session, speaker, sample)
    audit(session, "sample.add", sample.id, f"{speaker.name}: {sample.filename}")
    return sample


def sample_from_segment(session: Session, segment: Segment) -> Sample:
    if segment.status != "confirmed" or segment.speaker is None:
        raise Conflict("Only a confirmed segment can become a sample. Confirm who speaks in it first.")
    return keep_sample(session, segment.speaker, cut_segment(segment))


def edit_sample(session: Session, sample_id: int, changes: SampleEdit) -> Sample:
    lock_archive(session)
    sample = fetch(session, Sample, sample_id)
    before = _facts(sample)
    sample.filename = changes.filename or sample.filename
    if changes.speaker_id not in (None, sample.speaker_id):
        former = sample.speaker
        give_sample(session, sample, fetch(session, Speaker, changes.speaker_id or 0))
        drop_model(session, former)
        drop_model(session, sample.speaker)
    audit_change(session, "sample.edit", sample.id, sample.filename, before, _facts(sample))
    return sample


def _facts(sample: Sample) -> dict[str, str]:
    return {"file name": sample.filename, "speaker": sample.speaker.name}


def give_sample(session: Session, sample: Sample, speaker: Speaker) -> None:
    """With the speaker whom it sounded like it needs no advice, and is enrolled if it was refused."""
    sample.speaker = speaker
    if sample.like_speaker_id == speaker.id:
        sample.like_speaker = None
        if sample.status == "failed":
            sample.status, sample.error = "queued", None
            _queue(session, speaker, sample)


def _queue(session: Session, speaker: Speaker, sample: Sample) -> None:
    enqueue(session, "enrol", sample.id, label=f"{speaker.name}: {sample.filename}")


def delete_sample(session: Session, sample_id: int) -> None:
    lock_archive(session)
    sample = fetch(session, Sample, sample_id)
    if sample.status == "ready":
        drop_model(session, sample.speaker)
    erase_sample(session, sample)
    audit(session, "sample.delete", sample.id, f"{sample.speaker.name}: {sample.filename}")
    session.delete(sample)


def erase_sample(session: Session, sample: Sample) -> None:
    cancel_jobs(session, "enrol", sample.id)
    discard(session, sample.file, sample.description_file, str(sample_sound_path(sample.id)))


def drop_model(session: Session, speaker: Speaker) -> None:
    """Erase a speaker's voice models now. A worker builds another from the samples that are left."""
    erase_models(session, speaker.id, speaker.model_file)
    speaker.model_file, speaker.model_is_stale = None, True


def doubtful_samples(session: Session) -> list[Sample]:
    """Those that failed, could not be described again, or may be of somebody else."""
    doubtful = Sample.error.is_not(None) | Sample.unlike_own | Sample.like_speaker_id.is_not(None)
    return list(session.scalars(select(Sample).where(doubtful).options(joinedload(Sample.speaker))))
