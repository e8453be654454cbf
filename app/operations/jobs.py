import shutil
import time

from app.database import transaction
from app.jobs import on_start, periodic
from app.matching.state import engine_notice, settle_engine
from app.settings import get_settings
from celebvoices.base.errors import NetworkMissing
lazy from celebvoices.runtime.networks import SEGMENTATION, VOICE, fetch

ABANDONED_SECONDS = 3 * 24 * 3600


@on_start("analysis")
def announce_engine() -> None:
    """Say which engine this worker runs, and what it lacks. The networks are downloaded here."""
    try:
        with transaction() as session:
            engine = settle_engine(session)
            notice = engine_notice(session)
        print(f"Engine: {engine}. {notice or ''}", flush=True)
        for network in (SEGMENTATION, VOICE) if engine == "neural" else (SEGMENTATION,):
            fetch(network, get_settings().models)
    except NetworkMissing as error:
        print(f"Shows will wait in the queue. {error}", flush=True)


@periodic(3600)
def remove_abandoned_staging() -> None:
    """A backup that was killed leaves links that would keep deleted files on disk."""
    for prefix in ("backup-", "restore-"):
        for folder in get_settings().folder("tmp").glob(f"{prefix}*"):
            if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
