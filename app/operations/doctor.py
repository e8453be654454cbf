"""Checks an installation. Each check gives findings, and mends or deletes nothing."""

import os
import platform
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Literal

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
lazy from kombu.exceptions import OperationalError

from app.alerts.models import Destination
from app.database import get_database, transaction
from app.disk import require_space
from app.jobs.broker import broker_url, celery_app
from app.jobs.models import QUEUES
from app.jobs.sweeper import live_workers
from app.matching.models import GalleryChange
from app.matching.state import get_archive
from app.migrate import migrate
from app.operations.backup import MEDIA, RECORDS, files_in
from app.requirements import ffmpeg_problem, system_problem
from app.settings import get_settings
from app.shows.models import Analysis, Show
from app.speakers.models import Sample, Speaker
from celebvoices.base.errors import CelebvoicesError, NetworkMissing
lazy from celebvoices.runtime.networks import SEGMENTATION, VOICE, fetch, find
lazy from celebvoices.voices.voiceprint import Voiceprinter

Verdict = Literal["ok", "warning", "FAILED"]
type Findings = Iterator[tuple[Verdict, str]]
LOW_DISK_BYTES = 5 * 10**9
IN_FLIGHT_SECONDS = 600


def _listed(names: Collection[str], most: int = 20) -> str:
    lines = [*sorted(names)[:most], *([f"and {len(names) - most} more"] if len(names) > most else [])]
    return "".join(f"\n    {line}" for line in lines)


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
    if idle := [queue for queue in QUEUES if queue not in {worker.queue for worker in workers}]:
        yield "warning", f"None serves {', '.join(idle)}. Run `celebvoices serve` or `celebvoices worker`."
    else:
        yield "ok", f"{len({worker.worker for worker in workers})} processes serve every queue"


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


def check_destinations() -> Findings:
    with transaction() as session:
        locked = [each.name for each in session.scalars(select(Destination)) if each.needs_secrets]
    if locked:
        cure = "Type their addresses again under Alerts, or put the key back"
        yield "FAILED", f"{len(locked)} cannot be decrypted. {cure}:{_listed(locked)}"


def check_disk() -> Findings:
    with tempfile.TemporaryFile(dir=get_settings().folder("tmp")):
        require_space()
    free_bytes = shutil.disk_usage(get_settings().data).free
    verdict: Verdict = "warning" if free_bytes < LOW_DISK_BYTES else "ok"
    yield verdict, f"{free_bytes / 10**9:,.1f} GB free in {get_settings().data}"


def check_watched_folder() -> Findings:
    if folder := get_settings().watch_folder:
        os.scandir(folder).close()
        yield "ok", str(folder)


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
        yield "FAILED", f"{len(missing)} missing. Put them back, or restore a backup:{_listed(missing)}"
    if orphans:
        yield "warning", f"{len(orphans)} orphaned. Nothing uses them, so they can go:{_listed(orphans)}"
    if not missing and not orphans:
        yield "ok", f"all {len(named):,} are there, and none is orphaned"


CHECKS: dict[str, Callable[[], Findings]] = {
    "system": check_system,
    "ffmpeg": check_ffmpeg,
    "disk": check_disk,
    "database": check_database,
    "broker": check_broker,
    "workers": check_workers,
    "networks": check_networks,
    "destinations": check_destinations,
    "watched folder": check_watched_folder,
    "files": check_files,
}


def examine() -> Iterator[tuple[str, Verdict, str]]:
    for name, check in CHECKS.items():
        try:
            yield from ((name, verdict, text) for verdict, text in check())
        except (CelebvoicesError, OSError, SQLAlchemyError) as error:
            yield name, "FAILED", str(getattr(error, "orig", error)).strip()
