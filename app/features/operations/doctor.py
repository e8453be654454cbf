"""Checks an installation. Each check gives findings, and mends or deletes nothing."""

import platform
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
lazy from kombu.exceptions import OperationalError

from app.archive.tables.archive import GalleryChange
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.speakers import Sample, Speaker
from app.core.database import get_database, transaction
from app.core.disk import require_space
from app.core.findings import Findings, Verdict, listed
from app.core.migrate import migrate
from app.core.parts import part_modules
from app.core.requirements import ffmpeg_problem, system_problem
from app.core.settings import get_settings
from app.features.operations.backup import MEDIA, RECORDS, files_in
from app.jobs.broker import broker_url, celery_app
from app.jobs.registry import registry
from app.jobs.sweeper import live_workers
from celebvoices.base.errors import CelebvoicesError

LOW_DISK_BYTES = 5 * 10**9
IN_FLIGHT_SECONDS = 600


def check_system() -> Findings:
    problem = system_problem()
    yield ("warning", problem) if problem else ("ok", f"{platform.system()} on {platform.machine()}")


def check_ffmpeg() -> Findings:
    if problem := ffmpeg_problem():
        yield "FAILED", problem
    else:
        answer = subprocess.run(
            ["ffmpeg", "-version"], capture_output=True, text=True, timeout=60, check=False
        )
        yield "ok", answer.stdout.partition(" Copyright")[0]


def check_database() -> Findings:
    migrate()
    with get_database().connect() as connection:
        sqlite = connection.dialect.name == "sqlite"
        if sqlite and (damage := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
            yield "FAILED", f"It is damaged ({damage}). Restore a backup."
        else:
            yield "ok", connection.engine.url.render_as_string(hide_password=True)


def check_broker() -> Findings:
    with celery_app(broker_url()).connection_for_write() as connection:
        try:
            connection.ensure_connection(max_retries=0)
        except OperationalError as error:
            yield "FAILED", f"{connection.as_uri()} cannot be reached: {error}"
        else:
            yield "ok", connection.as_uri() if get_settings().broker_url else "embedded"


def check_workers() -> Findings:
    with transaction() as session:
        workers = live_workers(session)
    if idle := [queue for queue in registry().queues if queue not in {worker.queue for worker in workers}]:
        yield "warning", f"None serves {', '.join(idle)}. Run `celebvoices serve` or `celebvoices worker`."
    else:
        yield "ok", f"{len({worker.worker for worker in workers})} processes serve every queue"


def check_disk() -> Findings:
    with tempfile.TemporaryFile(dir=get_settings().folder("tmp")):
        require_space()
    free_bytes = shutil.disk_usage(get_settings().data).free
    verdict: Verdict = "warning" if free_bytes < LOW_DISK_BYTES else "ok"
    yield verdict, f"{free_bytes / 10**9:,.1f} GB free in {get_settings().data}"


def _is_orphan(name: str, recordings: Collection[str]) -> bool:
    """Of a file that no row names. A new one may be about to get its row."""
    folder, key, *_ = name.split("/")
    if folder in ("matrices", "links") or (folder == "playback" and key in recordings):
        return False
    with suppress(FileNotFoundError):
        return time.time() - (get_settings().data / name).stat().st_mtime > IN_FLIGHT_SECONDS
    return False


def check_files() -> Findings:
    columns = (
        *(Analysis.file, Sample.file, Sample.description_file),
        *(Speaker.photo, Speaker.model_file, GalleryChange.former_model_file),
    )
    with transaction() as session:
        shows = session.execute(select(Show.source, Show.sha256).filter_by(media_expired_at=None)).all()
        named = {name for column in columns for name in session.scalars(select(column)) if name}
    named |= {source for source, _ in shows}
    recordings = {sha256 for _, sha256 in shows}
    data = get_settings().data
    missing = [str(data / name) for name in named if not (data / name).is_file()]
    orphans = [
        str(data / n) for n in files_in(*RECORDS, *MEDIA) if n not in named and _is_orphan(n, recordings)
    ]
    if missing:
        yield "FAILED", f"{len(missing)} missing. Put them back, or restore a backup:{listed(missing)}"
    if orphans:
        yield "warning", f"{len(orphans)} orphaned. Nothing uses them, so they can go:{listed(orphans)}"
    if not missing and not orphans:
        yield "ok", f"all {len(named):,} are there, and none is orphaned"


CHECKS: dict[str, Callable[[], Findings]] = {
    "system": check_system,
    "ffmpeg": check_ffmpeg,
    "disk": check_disk,
    "database": check_database,
    "broker": check_broker,
    "workers": check_workers,
    "files": check_files,
}


def examine(*only: str) -> Iterator[tuple[str, Verdict, str]]:
    of_parts = {name: check for module in part_modules("checks") for name, check in module.CHECKS.items()}
    for name, check in (CHECKS | of_parts).items():
        if only and name not in only:
            continue
        try:
            yield from ((name, verdict, text) for verdict, text in check())
        except (CelebvoicesError, OSError, SQLAlchemyError) as error:
            yield name, "FAILED", str(getattr(error, "orig", error)).strip()
