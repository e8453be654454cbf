"""Which files of a folder are recordings, and whose samples they are."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from app.core.settings import get_settings
from celebvoices.base.errors import MediaError
from celebvoices.media.probe import probe

_MEDIA = re.compile(
    r"\.(3gp|aac|ac3|aiff?|asf|avi|dv|flac|flv|m2ts?|m4[av]|mk[av]|mov|mp[234]|mpe?g|m?ts|mxf|og[agv]|opus"
    r"|vob|wav|webm|wm[av]|wtv)",
    re.IGNORECASE,
)
_PICTURES = {".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff"}
_UNFINISHED = {".part", ".partial", ".filepart", ".crdownload", ".tmp"}


def entries_of(folder: Path, leave_out: Collection[Path] = ()) -> tuple[list[Path], list[Path]]:
    """Its files and its folders, in order, but for hidden ones, unfinished downloads and our own data."""
    unwanted = {get_settings().data, *leave_out}
    try:
        paths = sorted(path for path in folder.iterdir() if path.name[0] != "." and path not in unwanted)
    except OSError:
        return [], []
    files = [path for path in paths if path.suffix.lower() not in _UNFINISHED and path.info.is_file()]
    return files, [path for path in paths if path.info.is_dir(follow_symlinks=False)]


def files_in(folder: Path, leave_out: Collection[Path] = ()) -> Iterator[Path]:
    """At any depth."""
    files, folders = entries_of(folder, leave_out)
    yield from files
    for inner in folders:
        yield from files_in(inner, leave_out)


def is_recording(path: Path) -> bool:
    """By its extension, so that a broken one fails where it is seen; else by its content."""
    try:
        return bool(_MEDIA.fullmatch(path.suffix) or probe(path))
    except MediaError:
        return False


def name_of(path: Path) -> str:
    return printable_name(os.fsencode(path.name).decode(errors="replace"))


def printable_name(name: str) -> str:
    """A file's name, fit to store and show. It never becomes part of a path."""
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x1f\x7f]", " ", name).strip())[-255:] or "unnamed"


def stamp_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


@dataclass
class SpeakerFiles:
    samples: list[Path] = field(default_factory=list)
    photo: Path | None = None
    skipped: list[Path] = field(default_factory=list)


def find_speakers(folder: Path) -> dict[str, SpeakerFiles]:
    """Each subfolder is a speaker, and so is each recording that lies beside them."""
    found: dict[str, SpeakerFiles] = defaultdict(SpeakerFiles)
    for path in files_in(folder):
        first, *inner = path.relative_to(folder).parts
        files = found[name_of(Path(first if inner else path.stem))]
        if path.suffix.lower() in _PICTURES:
            files.photo = files.photo or path
        elif is_recording(path):
            files.samples.append(path)
        elif inner:
            files.skipped.append(path)
    return {name: files for name, files in found.items() if files.samples or files.skipped}
