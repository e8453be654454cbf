"""Having a lost speaker model built again from its samples."""

from collections.abc import Mapping

from app.archive.descriptions.changes import erase_models
from app.archive.speakers.samples import enrol_again
from app.archive.tables.archive import lock_archive
from app.archive.tables.speakers import Speaker
from app.core.database import transaction
from app.core.storage import stored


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
