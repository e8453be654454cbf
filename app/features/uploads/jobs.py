import time

from app.core.settings import get_settings
from app.features.uploads.resumable import discard_abandoned
from app.jobs import periodic

_DEAD_AFTER_SECONDS = 6 * 3600


@periodic(3600)
def discard_leftovers() -> None:
    """Uploads that nobody resumed, and the half-written files of processes that were killed."""
    discard_abandoned()
    for name in ("uploads", "playback"):
        for path in get_settings().folder("tmp", name).iterdir():
            if time.time() - path.stat().st_mtime > _DEAD_AFTER_SECONDS:
                path.unlink(missing_ok=True)
