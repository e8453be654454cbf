from app.archive.words.choice import archive_choice
from app.core.database import transaction
from app.core.findings import Findings
from app.core.settings import get_settings
from celebvoices.base.errors import NetworkMissing
lazy from celebvoices.words.preparing import folder_of, is_prepared, require_memory


def check_words() -> Findings:
    options = get_settings().engine_options
    with transaction() as session:
        choice = archive_choice(session)
    if choice != "on":
        yield "ok", "off" if choice == "off" else "off until an administrator switches them on"
    elif is_prepared(options):
        yield "ok", f"on, with the network in {folder_of(options)}"
    else:
        try:
            require_memory()
            yield (
                "warning",
                "The word network is not prepared yet. A worker does it, or `models fetch --words`.",
            )
        except NetworkMissing as error:
            yield "warning", str(error)


CHECKS = {"words": check_words}
