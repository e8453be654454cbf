"""Enrols a folder of speakers: a subfolder of samples, or a single recording, named after each."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from app.database import transaction
from app.imports.folders import files_in, is_recording, name_of
from app.speakers.photos import use_picture
from app.speakers.samples import add_sample
from app.speakers.schemas import SpeakerChoice
from app.speakers.service import chosen_speaker

_PICTURES = {".jpg", ".jpeg", ".png", ".webp"}


@dataclass
class SpeakerFiles:
    samples: list[Path] = field(default_factory=list)
    photo: Path | None = None


def find_speakers(folder: Path) -> dict[str, SpeakerFiles]:
    found: dict[str, SpeakerFiles] = defaultdict(SpeakerFiles)
    for path in files_in(folder):
        first, *inner = path.relative_to(folder).parts
        files = found[name_of(Path(first if inner else path.stem))]
        if path.suffix.lower() in _PICTURES:
            files.photo = files.photo or path
        elif is_recording(path):
            files.samples.append(path)
    return {name: files for name, files in found.items() if files.samples}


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
