"""Taking figures, and printing them beside their goals."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil

from tests.processes import Server

misses: list[str] = []


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return median(once() for _ in range(repeats))


def peak_megabytes(server: Server) -> float:
    """The most that any of the server's workers has held."""
    workers = [each for each in psutil.Process(server.process.pid).children() if "worker" in each.cmdline()]
    statuses = (Path(f"/proc/{worker.pid}/status").read_text() for worker in workers)
    return max(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) * 1024 / 1e6


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def report(
    what: str, value: float, unit: str = "s", *, at_most: float | None = None, at_least: float | None = None
) -> None:
    goal = (
        "" if at_most is None and at_least is None else f"goal {at_least if at_most is None else at_most:g}"
    )
    if (at_most is not None and value > at_most) or (at_least is not None and value < at_least):
        misses.append(what)
        goal += ", MISSED"
    print(f"  {what:<70}{value:9.2f} {unit:<6}{goal}", flush=True)
