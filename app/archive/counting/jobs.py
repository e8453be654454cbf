from app.archive.counting import sheets
from app.core.database import transaction
from app.jobs import periodic


@periodic(3600)
def write_missing_sheets() -> None:
    with transaction() as session:
        sheets.catch_up(session)
