"""Times what reads a whole archive, through a real server: search by voice, a new speaker, and a new show.

    python -m benchmarks.growth DATA SHOW [--database-url URL]

DATA holds the archive of `benchmarks.archive`, and is left as it was found. SHOW, a recording of about an
hour, is added to it and to an empty archive.
"""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
import typer

from app.demo import SUITE
from benchmarks.archive import WANTED
from tests.processes import Server, wait_until

PATIENCE_SECONDS = 1800


class Timer:
    """Seconds on the clock, and the processor seconds of the server and its workers."""

    def __init__(self, server: Server) -> None:
        self._server = psutil.Process(server.process.pid)
        self._start = self._now()

    def _now(self) -> tuple[float, float]:
        used = sum(sum(process.cpu_times()[:4]) for process in self._server.children(recursive=True))
        return time.perf_counter(), used

    def read(self) -> tuple[float, float]:
        wall, used = self._now()
        return wall - self._start[0], used - self._start[1]


def report(what: str, seconds: tuple[float, float], remark: str = "") -> None:
    print(f"{what:<44}{seconds[0]:7.2f} s ({seconds[1]:6.2f} s of processor)  {remark}", flush=True)


def call(server: Server, method: str, path: str, **request: Any) -> Any:
    response = server.api.request(method, f"/api/v1{path}", **request).raise_for_status()
    return response.json() if response.content else None


def send(server: Server, path: str, file: Path) -> Any:
    with file.open("rb") as content:
        return call(server, "POST", path, files={"file": content})


def search_by_voice(server: Server) -> None:
    runs = []
    for _ in range(6):
        timer = Timer(server)
        found = send(server, "/voice-searches?wait=60", WANTED[0])
        runs.append(timer.read())
    assert found["hits"], found
    report("search by voice, median of 5", sorted(runs[1:])[2], "target: 2 s")


def new_speaker(server: Server) -> None:
    speaker = f"/speakers/{call(server, 'POST', '/speakers', json={'name': 'Wanted'})['id']}"
    timer = Timer(server)
    send(server, f"{speaker}/samples", WANTED[0])
    # The first half of matching's progress is the sweep that gives the names.
    wait_until(lambda: call(server, "GET", "/archive")["matching"]["progress"] >= 0.5, PATIENCE_SECONDS)
    seconds, found = timer.read(), call(server, "GET", speaker)
    where = f"{found['segment_count']:,} segments in {found['show_count']:,} shows"
    report("a new speaker, all names", seconds, f"target: 10 s; {where}")
    server.wait_for_jobs(PATIENCE_SECONDS)
    assert call(server, "GET", speaker)["segment_count"] == found["segment_count"]
    report("  and each of those shows matched again", timer.read())
    timer = Timer(server)
    call(server, "DELETE", speaker)
    report("deleting that speaker", timer.read())
    server.wait_for_jobs(PATIENCE_SECONDS)
    report("  and its segments decided again", timer.read())


def add_show(server: Server, recording: Path, where: str) -> float:
    """From the accepted upload to `ready`, after a short show has warmed the worker."""
    for file in (SUITE / "shows/morning-radio.opus", recording):
        show = f"/shows/{send(server, '/shows', file)['id']}"
        timer = Timer(server)
        wait_until(
            lambda show=show: call(server, "GET", show)["status"] in ("ready", "failed"), PATIENCE_SECONDS
        )
        seconds = timer.read()
        assert call(server, "GET", show)["status"] == "ready"
        call(server, "DELETE", show)
        server.wait_for_jobs()
    report(f"a show added to {where}", seconds)
    return seconds[0]


def main(data: Path, show: Path, database_url: str = "") -> None:
    models = os.environ.get("CELEBVOICES_MODELS")
    settings = {"engine": "neural", "models": Path(models).resolve() if models else ""}
    with tempfile.TemporaryDirectory() as folder, Server(data=folder, **settings) as server:
        empty = add_show(server, show, "an empty archive")
    with Server(data=data.resolve(), database_url=database_url, **settings) as server:
        large = add_show(server, show, "the large archive")
        print(f"large over empty: {large / empty:.2f}  target: 1.2")
        search_by_voice(server)
        new_speaker(server)


if __name__ == "__main__":
    typer.run(main)
