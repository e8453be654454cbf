from app.archive.speakers.photos import use_picture
from app.archive.speakers.samples import add_sample
from app.archive.speakers.schemas import SpeakerIn
from app.archive.speakers.service import find_or_add_speaker
from app.core.database import transaction
from app.core.folders import SpeakerFiles, name_of


def enrol(name: str, files: SpeakerFiles) -> None:
    """Samples are copied. Safe to repeat: a known name is that speaker, and known bytes are that sample."""
    with transaction() as session:
        speaker = find_or_add_speaker(session, SpeakerIn(name=name))
        for path in files.samples:
            session.commit()  # copying is slow, and must not hold the write lock
            add_sample(session, speaker, path, name_of(path), copy=True)
        session.commit()
        if files.photo and not speaker.photo:
            use_picture(session, speaker, files.photo)
