import time
from contextlib import suppress

from app.archive.tables.speakers import Speaker
from app.core.disk import require_space
from app.core.settings import get_settings
from app.features.clips import reels
from app.features.clips.service import BYTES_A_SECOND, CLIP_PATTERN, CUT
from app.jobs import Queue, Run, Wait, handler, periodic
from app.pipeline.playback.copies import NotReady, playback_file
from celebvoices.media.clips import Cut, join_reel

KEPT_SECONDS = 24 * 3600


@handler(reels.JOB, queue=Queue("clips"), title="Make a reel", link="/speakers/{id}", subject=Speaker)
def make_reel(run: Run) -> None:
    try:
        stretches = [
            Cut(playback_file(show_id), start_ms / 1000, end_ms / 1000)
            for show_id, start_ms, end_ms in run.payload["stretches"]
        ]
    except NotReady as error:
        raise Wait(error.message) from error
    seconds = sum(stretch.end - stretch.start for stretch in stretches)
    require_space(round(seconds * BYTES_A_SECOND))
    join_reel(stretches, reels.reel_path(run.job_id), lambda done: run.progress(done / seconds))


@periodic(3600)
def remove_old_clips() -> None:
    """A share link outlives its file: the clip is cut again when next asked for."""
    data = get_settings().data
    for path in (*data.glob(CLIP_PATTERN), *data.glob(reels.REEL_PATTERN)):
        with suppress(FileNotFoundError):
            is_outdated = not path.name.startswith(".") and not path.stem.endswith(f"-cut{CUT}")
            if is_outdated or path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()
