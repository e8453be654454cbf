import os

from app.core.findings import Findings
from app.core.settings import get_settings


def check_watched_folder() -> Findings:
    if folder := get_settings().watch_folder:
        os.scandir(folder).close()
        yield "ok", str(folder)


CHECKS = {"watched folder": check_watched_folder}
