"""What the service needs of its machine, checked at start so that a lack is named before it does harm."""

import platform
import shutil
import sqlite3
import subprocess

from celebvoices.base.errors import CelebvoicesError

OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""
SYSTEMS = {("Linux", "x86_64"), ("Linux", "aarch64"), ("Darwin", "x86_64"), ("Darwin", "arm64")}


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise CelebvoicesError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and 3.35 or later is needed. "
            "Install another, as with `uv python install 3.15`, or use PostgreSQL."
        )


def system_problem() -> str | None:
    """Raises where the service cannot run at all."""
    system, machine = platform.system(), platform.machine()
    if system == "Windows":
        raise CelebvoicesError("The service does not run on Windows. Run it in WSL, or with Docker.")
    if (system, machine) in SYSTEMS:
        return None
    return f"{system} on {machine} is not supported, and may fail. Use Linux or macOS, on x86-64 or ARM64."


def ffmpeg_problem() -> str | None:
    if missing := [program for program in ("ffmpeg", "ffprobe") if not shutil.which(program)]:
        return f"{' and '.join(missing)} not found on PATH. Install your system's ffmpeg package."
    answer = subprocess.run(["ffmpeg", "-encoders"], capture_output=True, text=True, timeout=60, check=False)
    encoders = {"libx264": "H.264 (libx264)", "aac": "AAC"}
    if lacking := [label for name, label in encoders.items() if name not in answer.stdout.split()]:
        return f"ffmpeg cannot encode {' or '.join(lacking)}, which playback needs. Install a full build."
    return None
