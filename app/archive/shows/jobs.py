from app.archive.shows.files import expire_media
from app.core.database import transaction
from app.core.settings import get_settings
from app.jobs import periodic


@periodic(60)
def apply_retention() -> None:
    while days := get_settings().retention_days:
        with transaction() as session:
            if not expire_media(session, days):
                return
