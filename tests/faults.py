"""Sends shows through a real service while its processes are killed, frozen and restarted."""

import os
import shutil
import signal
from contextlib import suppress

import httpx
import psutil

from app.jobs.broker import EMBEDDED, TASK, celery_app
from tests.main_job import SHOW, ended, enrol, upload
from tests.processes import all_ended, wait_until
from tests.recordings import ffmpeg

# Stands ahead of ffmpeg on PATH. It holds jobs at a gate, so that each fault meets one in mid-work, and it
# crashes the process that decodes the poison file.
FFMPEG = """#!/bin/sh
while [ -e "{folder}/gate" ]; do sleep 0.1; done
for argument; do
    [ -f "${{argument#file:}}" ] && cmp -s "${{argument#file:}}" "{folder}/poison.mp4" && kill -SEGV $PPID
done
exec "{real}" "$@"
"""


def copy_of_show(folder, name):
    """Other bytes, so that it is no repeat, with the same sound."""
    ffmpeg("-i", SHOW, "-c", "copy", "-metadata", f"title={name}", path := folder / f"{name}.mp4")
    return path


def segments(api, show_id):
    statuses = {"status": ["named", "suggested", "unknown"]}
    items = api.get(f"/api/v1/shows/{show_id}/segments", params=statuses).json()["items"]
    return [(s["start"], s["end"], s["speaker_id"], s["status"], round(s["confidence"], 2)) for s in items]


def jobs(api, **filters):
    return api.get("/api/v1/jobs", params={"kind": "analyse", "limit": 1000} | filters).json()["items"]


def child(server, word):
    for process in psutil.Process(server.process.pid).children():
        with suppress(psutil.Error):
            if word in process.cmdline():
                return process
    return None


def busy_analyser(server):
    """The process that analyses, once its job has reached the gate."""
    with suppress(psutil.Error):
        if (process := child(server, "analysis")) and "ffmpeg" in [c.name() for c in process.children()]:
            return process
    return None


def strike(find, number):
    """Signal a process, and wait until the supervisor has cleared it away."""
    process = wait_until(find)
    family = [process, *process.children(recursive=True)]
    process.send_signal(number)
    wait_until(lambda: all_ended(family))


def repeat_messages(server, redis):
    celery = celery_app(redis.url if redis else f"{EMBEDDED}{server.data / 'tmp' / 'broker.db'}")
    with celery.connection_for_write() as connection:
        for job in jobs(server.api) * 2:
            celery.send_task(TASK, [job["id"]], queue="analysis", connection=connection)


def answers(server):
    with suppress(httpx.TransportError):
        return server.api.get("/healthz").is_success
    return False


def run_with_faults(start_server, folder, monkeypatch, show_count, redis=None, **settings):
    paths = [copy_of_show(folder, f"show-{number}") for number in range(show_count)]
    poison = copy_of_show(folder, "poison")
    (folder / "ffmpeg").write_text(FFMPEG.format(folder=folder, real=shutil.which("ffmpeg")))
    (folder / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    with start_server(engine="classic", broker_url=redis.url if redis else "", **settings) as server:
        api = server.api
        enrol(api)
        undisturbed = upload(api, "/api/v1/shows", SHOW)
        server.wait_for_jobs()
        expected = segments(api, undisturbed)
        assert len(expected) > 3

        show_ids = []
        for first in range(0, show_count, 4):
            (folder / "gate").touch()
            show_ids += [upload(api, "/api/v1/shows", path) for path in paths[first : first + 4]]
            strike(lambda: busy_analyser(server), signal.SIGKILL)
            strike(lambda: child(server, "playback"), signal.SIGKILL)
            strike(lambda: child(server, "app.server"), signal.SIGKILL)
            wait_until(lambda: answers(server))
            repeat_messages(server, redis)
            if redis:
                redis.restart()
            strike(lambda: busy_analyser(server), signal.SIGSTOP)
            (folder / "gate").unlink()
            wait_until(lambda latest=show_ids[-4:]: any(ended(api, show_id) for show_id in latest))
            repeat_messages(server, redis)
            if redis:
                redis.restart()

        poisoned = upload(api, "/api/v1/shows", poison)
        show_ids.append(upload(api, "/api/v1/shows", copy_of_show(folder, "after-the-poison")))
        server.wait_for_jobs(600)

        assert "crashed" in ended(api, poisoned)["error"]
        for show_id in show_ids:
            assert ended(api, show_id)["status"] == "ready"
            assert segments(api, show_id) == expected
            assert [job["status"] for job in jobs(api, subject_id=show_id)] == ["done"]
            assert api.get(f"/media/shows/{show_id}").is_success
        assert sum(job["attempt"] > 1 for job in jobs(api, status="done")) >= 1
