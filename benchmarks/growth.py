"""What reads a whole generated archive: a new show, search by voice, a new speaker, and commands."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.archive import WANTED
from benchmarks.calls import API, PATIENCE_SECONDS, call, seconds_to_ready, send
from benchmarks.figures import peak_megabytes, report, seconds
from tests.processes import Server, wait_until


def _add_show(server: Server, work: Path) -> float:
    """From the accepted upload of an hour to `ready`, after a clip has warmed the worker."""
    for name in ("clip.mp4", "hour.mp4"):
        show = f"/shows/{send(server, '/shows', work / name)['id']}"
        waited = seconds_to_ready(server, show)
        call(server, "DELETE", show)
        server.wait_for_jobs()
    return waited


def _search_by_voice(server: Server) -> None:
    def search() -> None:
        assert send(server, "/voice-searches?wait=60", WANTED[0])["hits"]

    report("search by voice", seconds(search, 5), at_most=2)


def _new_speaker(server: Server) -> None:
    speaker = f"/speakers/{call(server, 'POST', '/speakers', json={'name': 'Wanted'})['id']}"
    settle = partial(server.wait_for_jobs, PATIENCE_SECONDS)

    def find() -> None:
        send(server, f"{speaker}/samples", WANTED[0])
        # The first half of matching's progress is the sweep that gives the names.
        wait_until(lambda: call(server, "GET", "/archive")["matching"]["progress"] >= 0.5, PATIENCE_SECONDS)

    waited, found = seconds(find), call(server, "GET", speaker)
    where = f"{found['segment_count']:,} segments in {found['show_count']:,} shows"
    report(f"a new speaker found: {where}", waited, at_most=10)
    report("  then to the classic scores of those", seconds(settle))
    assert call(server, "GET", speaker)["segment_count"] == found["segment_count"]
    export = f"{API}{speaker}/export.csv"
    report("  exporting them", seconds(lambda: server.api.get(export).raise_for_status()))
    report("deleting that speaker", seconds(partial(call, server, "DELETE", speaker)))
    report("  then to their segments decided again", seconds(settle))


def run(settings: dict[str, object], work: Path) -> None:
    """The archive is left as it was found."""
    with tempfile.TemporaryDirectory() as folder, Server(data=folder, models=settings["models"]) as server:
        empty = _add_show(server, work)
    with Server(**settings) as server:
        report(
            "adding an hour, over the same in an empty archive",
            _add_show(server, work) / empty,
            "times",
            at_most=1.2,
        )
        _search_by_voice(server)
        _new_speaker(server)
        report("worker memory, with 500 speakers", peak_megabytes(server), "MB", at_most=1000)
        report("doctor", seconds(partial(server.run, "doctor")))
