"""Cost grows no faster than the recording: a 5 GB upload, and a show of 10 hours."""

import os
import threading
import time
from contextlib import contextmanager

import psutil
import pytest

from tests.processes import wait_until
from tests.recordings import ffmpeg

UPLOAD_BYTES = 5 * 10**9


@contextmanager
def peak_memory(find_processes):
    """Yields a list that ends up holding samples of the processes' resident bytes, summed."""
    samples, finished = [], threading.Event()

    def sample():
        while not finished.wait(0.1):
            try:
                samples.append(sum(process.memory_info().rss for process in find_processes()))
            except psutil.NoSuchProcess:
                continue

    threading.Thread(target=sample).start()
    try:
        yield samples
    finally:
        finished.set()


def child_of(server, word):
    children = psutil.Process(server.process.pid).children()
    return next(child for child in children if any(word in part for part in child.cmdline()[3:]))


def by_multipart(api, file):
    return api.post("/api/v1/shows", files={"file": file}, timeout=900).json()["id"]


def by_tus(api, file):
    tus = {"Tus-Resumable": "1.0.0"}
    url = api.post("/api/v1/uploads", headers=tus | {"Upload-Length": str(UPLOAD_BYTES)}).headers["Location"]
    headers = tus | {"Upload-Offset": "0", "Content-Type": "application/offset+octet-stream"}
    return api.patch(url, headers=headers, content=file, timeout=900).headers["Show-Id"]


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("send", [by_multipart, by_tus])
def test_a_large_upload_is_written_once_in_little_memory(send, start_server, tmp_path):
    (path := tmp_path / "large.mxf").touch()
    os.truncate(path, UPLOAD_BYTES)
    with start_server("--no-worker") as server, path.open("rb") as file:
        web = child_of(server, "app.server")
        memory, written = web.memory_info().rss, web.io_counters().write_chars
        with peak_memory(lambda: [web]) as samples:
            show_id = send(server.api, file)
        added, written = max(samples) - memory, web.io_counters().write_chars - written
        show = server.api.get(f"/api/v1/shows/{show_id}").json()
        server.api.delete(f"/api/v1/shows/{show_id}")
    print(f"{send.__name__}: {written / UPLOAD_BYTES:.3f} times written, {added / 1e6:.0f} MB added")
    assert show["size_bytes"] == UPLOAD_BYTES
    assert UPLOAD_BYTES <= written < 1.01 * UPLOAD_BYTES
    assert added < 100e6


@pytest.mark.timeout(3600)
def test_ten_hours_take_at_most_eleven_times_one(start_server, shared, tmp_path):
    studio = shared / "corpus/studio"
    inputs = [part for path in sorted(studio.glob("shows/*.opus")) for part in ("-i", path)]
    ffmpeg(*inputs, "-filter_complex concat=n=4:v=0:a=1 -aac_coder fast", loop := tmp_path / "loop.m4a")

    def analyse(hours):
        ffmpeg("-stream_loop -1 -i", loop, f"-t {hours * 3600} -c copy", path := tmp_path / f"{hours}.mp4")
        with path.open("rb") as file:
            url = f"/api/v1/shows/{by_multipart(server.api, file)}"
        started = time.monotonic()
        with peak_memory(lambda: [worker, *worker.children()]) as samples:
            wait_until(lambda: server.api.get(url).json()["status"] in ("ready", "failed"), 3000)
        seconds = time.monotonic() - started
        assert server.api.get(url).json()["segment_count"] > 100 * hours
        server.wait_for_jobs(900)
        print(f"{hours} h: ready in {seconds:.1f} s, at most {max(samples) / 1e6:.0f} MB with its ffmpeg")
        return seconds, max(samples)

    with start_server(models=shared / "models") as server:
        server.run("import", "--speakers", studio / "speakers")
        server.wait_for_jobs()
        worker = child_of(server, "analysis")
        analyse(0.05)  # compiles the networks
        (one, _), (ten, memory) = analyse(1), analyse(10)
    assert ten <= 11 * one
    assert memory < 1e9
