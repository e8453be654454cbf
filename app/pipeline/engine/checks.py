from app.archive.tables.archive import get_archive
from app.core.database import transaction
from app.core.findings import Findings
from app.core.settings import get_settings
from celebvoices.base.errors import NetworkMissing
lazy from celebvoices.runtime.networks import SEGMENTATION, VOICE, fetch, find
lazy from celebvoices.voices.voiceprint import Voiceprinter


def check_networks() -> Findings:
    settings = get_settings()
    yield "ok", f"segmentation, at {fetch(SEGMENTATION, settings.models)}"
    with transaction() as session:
        engine = get_archive(session).engine or settings.engine
    try:
        Voiceprinter(path := fetch(VOICE, settings.models), settings.engine_options)
        yield "ok", f"voice, at {path}"
    except NetworkMissing as error:
        # `auto` takes any file that is there for the network, and its shows then wait.
        is_needed = engine == "neural" or (engine == "auto" and find(VOICE, settings.models))
        yield "FAILED" if is_needed else "warning", f"Only the classic engine can run. {error}"


CHECKS = {"networks": check_networks}
