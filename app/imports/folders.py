"""Which files of a folder are recordings."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from app.settings import get_settings
from app.uploads.receiving import display_name
from celebvoices.errors import MediaError
from celebvoices.media.probe import probe

_MEDIA = re.compile(
    r"\.(3gp|aac|ac3|aiff?|asf|avi|dv|flac|flv|m2ts?|m4[av]|mk[av]|mov|mp[234]|mpe?g|m?ts|mxf|og[agv]|opus"
    r"|vob|wav|webm|wm[av]|wtv)",
    re.IGNORECASE,
)
_UNFINISHED = {".part", ".partial", ".filepart", ".crdownload", ".tmp"}


def files_in(folder: Path, leave_out: Collection[Path] = ()) -> Iterator[Path]:
    """Every file at any depth, in order, but for hidden ones, unfinished downloads and our own data."""
    unwanted = {get_settings().data, *leave_out}
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(parent, name) not in unwanted)
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            if path.suffix.lower() not in _UNFINISHED and path not in unwanted and path.is_file():
                yield path


def is_recording(path: Path) -> bool:
    """By its extension, so that a broken one fails where it is seen; else by its content."""
    try:
        return bool(_MEDIA.fullmatch(path.suffix) or probe(path))
    except MediaError:
        return False


def name_of(path: Path) -> str:
    return display_name(os.fsencode(path.name).decode(errors="replace").replace("\\", " "))


def stamp_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
