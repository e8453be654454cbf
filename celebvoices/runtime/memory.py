"""How much memory there is, and giving back what is no longer used."""

import ctypes
import gc
from pathlib import Path

lazy import psutil

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def available_bytes() -> int:
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(psutil.virtual_memory().available, int(limit) if limit.isdigit() else 2**63)


def release_memory() -> None:
    """glibc keeps what was freed, and after a network has loaded that is hundreds of megabytes."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
