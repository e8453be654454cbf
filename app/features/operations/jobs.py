import shutil
import time

from app.core.settings import get_settings
from app.jobs import periodic

ABANDONED_SECONDS = 3 * 24 * 3600


@periodic(3600)
def remove_abandoned_staging() -> None:
    """A backup that was killed leaves links that would keep deleted files on disk."""
    for prefix in ("backup-", "restore-"):
        for folder in get_settings().folder("tmp").glob(f"{prefix}*"):
            if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
