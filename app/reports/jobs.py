from app.database import transaction
from app.jobs import on_start
from app.reports import sheets


@on_start("matching")
def write_missing_sheets() -> None:
    with transaction() as session:
        sheets.catch_up(session)
