"""Making again what was derived from a speaker's samples."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from app.database import transaction
from app.jobs import enqueue
from app.matching.state import erase_models, lock_archive
from app.speakers.models import Sample, Speaker
from app.storage import discard, stored


def enrol_again(session: Session, sample: Sample) -> None:
    discard(session, sample.description_file)
    sample.status, sample.description_file, sample.error = "queued", None, None
    enqueue(session, "enrol", sample.id, label=f"{sample.speaker.name}: {sample.filename}")


def replace_lost_models(files: Mapping[int, str]) -> None:
    """Have these speakers' models built again, unless they have been replaced meanwhile."""
    with transaction() as session:
        lock_archive(session)
        for speaker_id, name in files.items():
            speaker = session.get(Speaker, speaker_id)
            if speaker is None or speaker.model_file != name:
                continue
            # Matching cannot ask a damaged file what it decided.
            stored(name).unlink(missing_ok=True)
            erase_models(session, speaker.id, name)
            speaker.model_file, speaker.model_is_stale = None, True
            for sample in speaker.samples:
                is_lost = sample.description_file and not stored(sample.description_file).is_file()
                if is_lost and stored(sample.file).is_file():
                    enrol_again(session, sample)
