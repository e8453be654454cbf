from app.database import transaction
from app.imports.folders import SpeakerFiles, name_of
from app.speakers.photos import use_picture
from app.speakers.samples import add_sample
from app.speakers.schemas import SpeakerChoice
from app.speakers.service import chosen_speaker


def enrol(name: str, files: SpeakerFiles) -> None:
    """Samples are copied. Safe to repeat: a known name is that speaker, and known bytes are that sample."""
    for path in files.samples:
        with transaction() as session:
            speaker = chosen_speaker(session, SpeakerChoice(name=name))
            session.commit()  # copying is slow, and must not hold the write lock
            add_sample(session, speaker, path, name_of(path), copy=True)
    with transaction() as session:
        speaker = chosen_speaker(session, SpeakerChoice(name=name))
        if files.photo and not speaker.photo:
            use_picture(session, speaker, files.photo)
