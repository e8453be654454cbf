"""Times the analysis of an hour's MP4: as a library, beside senko, by `scan`, and through a real server.

    python -m benchmarks.analysis SUITE WORK [--senko PYTHON]

SUITE has speakers/ and shows/, whose audio is repeated to fill the hour. WORK keeps the files that are made.
PYTHON is the interpreter of an environment that has senko.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import ffmpeg
import httpx
import psutil
import typer

from app.offline.desk import Desk
from app.settings import get_settings
from celebvoices.engine import Engine
from celebvoices.media.decode import Audio
from celebvoices.options import EngineName
from tests.processes import COMMAND, Server, wait_until

API = "/api/v1"


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    def once() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return median(once() for _ in range(repeats))


def report(what: str, value: float, unit: str = "s") -> None:
    print(f"{what:<66}{value:8.2f} {unit}", flush=True)


def make_inputs(suite: Path, work: Path) -> None:
    """hour.mp4 (H.264, and AAC in stereo at 48 kHz), hour.wav, and the first 30 s and 5 min of them."""
    if (work / "start.wav").exists():
        return
    work.mkdir(parents=True, exist_ok=True)

    def write(name: str, *streams: object, **options: object) -> None:
        ffmpeg.output(*streams, str(work / name), **options).run(quiet=True, overwrite_output=True)

    shows = [ffmpeg.input(str(path)).audio for path in sorted(suite.glob("shows/*.opus"))]
    write(
        "sound.m4a", ffmpeg.concat(*shows, v=0, a=1), ac=2, ar=48_000, aac_coder="fast", audio_bitrate="128k"
    )
    write("picture.mp4", ffmpeg.input("testsrc2=s=640x360:r=25:d=10", f="lavfi"), video_bitrate="600k")
    looped = [ffmpeg.input(str(work / name), stream_loop=-1) for name in ("picture.mp4", "sound.m4a")]
    write("hour.mp4", looped[0].video, looped[1].audio, t=3600, c="copy")
    hour = ffmpeg.input(str(work / "hour.mp4"))
    write("clip.mp4", hour, t=30, c="copy")
    write("hour.wav", hour.audio, ac=1, ar=16_000)
    write("start.wav", hour.audio, t=300, ac=1, ar=16_000)


def time_library(suite: Path, work: Path, name: EngineName) -> float:
    desk = Desk(name, suite / "speakers")

    def analyse(engine: Engine, show: str) -> None:
        desk.matcher.match(engine.analyse(Audio(work / show)), desk.gallery)

    analyse(desk.engine, "clip.mp4")
    report(f"{name}: decode, analyse and match 30 s", seconds(partial(analyse, desk.engine, "clip.mp4"), 3))
    report(f"{name}: the same for an hour", hour := seconds(partial(analyse, desk.engine, "hour.mp4")))
    if name == "neural":
        exact = Engine(name, replace(get_settings().engine_options, precision="f32"))
        report(f"{name}: the same in f32", seconds(partial(analyse, exact, "hour.mp4")))
    return hour


def time_commands(suite: Path, work: Path) -> None:
    def command(*arguments: object) -> float:
        words = [*COMMAND, *map(str, arguments)]
        return seconds(partial(subprocess.run, words, check=True, capture_output=True), 3)

    report("celebvoices --help", command("--help"))
    scan = "scan", work / "clip.mp4", "--out", work / "scanned"
    report("scan of 30 s, whole process", command(*scan))
    with tempfile.TemporaryDirectory() as folder:
        speaker = min((suite / "speakers").iterdir())
        Path(folder, speaker.name).mkdir()
        for sample in speaker.iterdir():
            Path(folder, speaker.name, sample.name).symlink_to(sample.resolve())
        report("the same, enrolling one speaker first", command(*scan, "--speakers", folder))


def time_service(suite: Path, work: Path) -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        Server(data=data, models=get_settings().models or "") as server,
    ):
        server.run("import", "--speakers", (suite / "speakers").resolve())
        server.wait_for_jobs()
        for name in ("clip.mp4", "hour.mp4"):
            with (work / name).open("rb") as file:
                show = server.api.post(f"{API}/shows", files={"file": file}).raise_for_status().json()
            url = f"{API}/shows/{show['id']}"
            ready = partial(wait_until, lambda url=url: server.api.get(url).json()["status"] == "ready", 600)
            report(f"{name}: accepted upload to segments", seconds(ready))
            report(f"{name}: then to its playback copy", seconds(server.wait_for_jobs))
        statuses = (
            Path(f"/proc/{p.pid}/status").read_text() for p in psutil.Process(server.process.pid).children()
        )
        report(
            "largest process, at its peak",
            max(int(s.split("VmHWM:")[1].split()[0]) for s in statuses) / 1024,
            "MB",
        )
        report("the hour's description", max(p.stat().st_size for p in Path(data).rglob("*.npz")) / 1e6, "MB")

    with tempfile.TemporaryDirectory() as data:
        server = Server(data=data, models=get_settings().models or "")

        def answers() -> bool:
            try:
                return httpx.get(f"{server.url}/login", verify=False).is_success
            except httpx.TransportError:
                return False

        with subprocess.Popen([*COMMAND, "serve"], env=server.env, stdout=subprocess.DEVNULL) as process:
            report("serve, in an empty folder, to its first page", seconds(partial(wait_until, answers)))
            process.terminate()


def main(suite: Path, work: Path, senko: Path | None = None) -> None:
    make_inputs(suite, work)
    ours = time_library(suite, work, "neural")
    time_library(suite, work, "classic")
    time_commands(suite, work)
    time_service(suite, work)
    if senko:
        peer = [senko, Path(__file__).with_name("peer.py"), work / "hour.wav", work / "start.wav"]
        theirs = float(subprocess.check_output(peer).split()[-1])
        report("senko: diarization of the hour, warm", theirs)
        report("senko's time over ours", theirs / ours, "times")


if __name__ == "__main__":
    typer.run(main)
