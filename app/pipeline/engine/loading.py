"""The archive's engine, loaded once in each worker."""

from collections.abc import Iterator
from functools import lru_cache
from threading import Lock

from app.core.database import transaction
from app.core.settings import get_settings
from app.core.storage import stored
from app.jobs import Run
from app.pipeline.engine.choice import settle_engine
from celebvoices.base.options import EngineName, EngineOptions
from celebvoices.media.decode import Audio, Block
lazy from celebvoices.voices.engine import Engine

_loading = Lock()


@lru_cache(maxsize=1)
def _engine(name: EngineName, options: EngineOptions) -> Engine:
    return Engine(name, options)


def load_engine() -> Engine:
    with _loading:
        with transaction() as session:
            name = settle_engine(session)
        return _engine(name, get_settings().engine_options)


def listen(run: Run, name: str) -> Iterator[Block]:
    """A stored file's sound, with a sign of life to the job at each block."""
    for block in Audio(stored(name), surveying=lambda seconds: run.progress()):
        run.progress()
        yield block
