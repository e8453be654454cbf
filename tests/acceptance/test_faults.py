"""The fault test at full length, with the default leases and attempt cap."""

import time

import psutil

from tests.faults import run_with_faults
from tests.main_job import SHOW, ended, upload
from tests.processes import COMMAND, Redis, wait_until
from tests.recordings import ffmpeg


def test_twenty_shows_survive_faults_on_the_embedded_broker(start_server, tmp_path, monkeypatch):
    run_with_faults(start_server, tmp_path, monkeypatch, 20)


def test_twenty_shows_survive_faults_on_redis(start_server, tmp_path, monkeypatch):
    with Redis() as redis:
        run_with_faults(start_server, tmp_path, monkeypatch, 20, redis)


def test_another_worker_takes_over_from_a_lost_machine_within_a_minute(start_server, tmp_path):
    ffmpeg("-stream_loop 15", "-i", SHOW, "-vn", "-c", "copy", show := tmp_path / "long.m4a")
    with Redis() as redis, start_server("--no-worker", engine="classic", broker_url=redis.url) as server:
        show_id = upload(server.api, "/api/v1/shows", show)

        def job():
            return server.api.get("/api/v1/jobs?kind=analyse").json()["items"][0]

        with psutil.Popen([*COMMAND, "worker"], env=server.env) as lost:
            try:
                wait_until(lambda: job()["progress"] > 0)
            finally:
                lost.kill()
        lost_at = time.monotonic()
        with psutil.Popen([*COMMAND, "worker"], env=server.env) as other:
            try:
                wait_until(lambda: job()["attempt"] == 2, 60)
                print(f"Taken over after {time.monotonic() - lost_at:.0f} s")
                assert wait_until(lambda: ended(server.api, show_id))["status"] == "ready"
            finally:
                other.terminate()
