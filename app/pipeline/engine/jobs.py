from app.core.database import transaction
from app.core.settings import get_settings
from app.jobs import on_start
from app.pipeline.engine.choice import engine_notice, settle_engine
from app.pipeline.queues import ANALYSIS
from celebvoices.base.errors import NetworkMissing
lazy from celebvoices.runtime.networks import SEGMENTATION, VOICE, fetch


@on_start(ANALYSIS)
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
