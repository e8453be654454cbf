from app.jobs import on_start
from app.reports import sheets


@on_start("matching")
def write_missing_sheets() -> None:
    sheets.catch_up()
