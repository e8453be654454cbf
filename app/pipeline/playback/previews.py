"""Frames of shows and the sound of samples: made when first asked for."""

from contextlib import suppress
from pathlib import Path

from sqlalchemy.orm import Session

from app.archive.shows.files import may_have_changed
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Sample
from app.core.database import transaction
from app.core.disk import require_space
from app.core.errors import NotFound
from app.core.settings import get_settings
from app.core.storage import stored
from app.pipeline.playback.copies import copy_path, folder_of
from celebvoices.base.errors import MediaError
lazy from celebvoices.media.encode import write_playback_copy
lazy from celebvoices.media.pictures import save_frame


def locate_frame(show_id: int, seconds: float) -> tuple[Path, Path, int] | None:
    """The video, the file that keeps its frame, and that frame's second; None when there is no picture."""
    with transaction() as session:
        show = session.get(Show, show_id)
        if show is None:
            raise NotFound(f"There is no show {show_id}.")
        if not (show.analysis and show.has_video and (copy := copy_path(show))):
            return None
        second = min(round(seconds), show.analysis.duration_ms // 1000)
    frames = folder_of(show.sha256) / "frames"
    if copy.exists():
        return copy, frames / f"{second}.jpg", second
    # An original may seek inexactly, so its frames serve only until the copy is made.
    source = stored(show.source)
    if not source.exists() or may_have_changed(show):
        return None
    return source, frames / f"{second}-early.jpg", second


def make_frame(video: Path, target: Path, second: int) -> None:
    require_space()
    with suppress(MediaError):
        if not target.exists():
            save_frame(video, target, second)


def sample_sound_path(sample_id: int) -> Path:
    return get_settings().data / "cache" / "samples" / f"{sample_id}.m4a"


def sample_sound(session: Session, sample_id: int) -> Path:
    """A sample as a browser can play it, on the clock of its `dropped` stretches."""
    sample = session.get(Sample, sample_id)
    if sample is None:
        raise NotFound(f"There is no sample {sample_id}.")
    path = sample_sound_path(sample_id)
    if not path.exists():
        require_space()
        write_playback_copy(stored(sample.file), path, picture=False)
    return path
