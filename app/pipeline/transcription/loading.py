"""The word network, loaded once in each worker."""

from functools import lru_cache

from app.core.settings import get_settings
from celebvoices.base.options import EngineOptions
from celebvoices.words.preparing import Progress, prepare, require_memory
lazy from celebvoices.words.network import WordNetwork
lazy from celebvoices.words.transcriber import Transcriber


@lru_cache(maxsize=1)
def _transcriber(options: EngineOptions) -> Transcriber:
    require_memory()
    return Transcriber(WordNetwork(prepare(options), options), options.cores)


def load_transcriber(progress: Progress) -> Transcriber:
    prepare(options := get_settings().engine_options, progress)
    return _transcriber(options)
