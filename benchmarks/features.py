"""What needs real recordings, through a real server in embedded mode: uploads, media and upkeep."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import httpx

from app.cli.offline.scanner import Scanner
from app.core.settings import get_settings
from benchmarks.analysis import analysis_seconds
from benchmarks.calls import API, PATIENCE_SECONDS, call, seconds_to_ready, send
from benchmarks.figures import heading, peak_megabytes, report, seconds
from tests.processes import COMMAND, Server, wait_until

DAY = "2026-03-02"


def _time_first_page(server: Server) -> None:
    def answers() -> bool:
        try:
            return httpx.get(f"{server.url}/login", verify=False).is_success
        except httpx.TransportError:
            return False

    with subprocess.Popen([*COMMAND, "serve"], env=server.env, stdout=subprocess.DEVNULL) as process:
        report(
            "serve, in an empty folder, to its first page", seconds(partial(wait_until, answers)), at_most=3
        )
        process.terminate()


def _time_uploads(server: Server, work: Path, hour_seconds: float) -> None:
    for name, what, goals in (
        ("clip.mp4", "30 s", (None, None)),
        ("hour.mp4", "an hour", (round(hour_seconds + 3, 1), 60)),
        ("broadcast.ts", "5 min of interlaced MPEG-2", (None, None)),
    ):
        show = f"/shows/{send(server, '/shows', work / name, aired_at=f'{DAY}T20:00Z')['id']}"
        report(f"{what}: accepted upload to segments", seconds_to_ready(server, show), at_most=goals[0])
        copied = seconds(partial(server.wait_for_jobs, PATIENCE_SECONDS))
        report(f"{what}: then to its playback copy", copied, at_most=goals[1])
    report("worker memory", peak_megabytes(server), "MB", at_most=1000)
    largest = max(path.stat().st_size for path in server.data.glob("descriptions/*"))
    report("the hour's description", largest / 1e6, "MB")


def _time_segment(server: Server) -> None:
    """Each is the first of its kind for this segment, so nothing is cached."""
    segment = max(call(server, "GET", "/segments")["items"], key=lambda each: each["duration"])
    own, speaker = f"{API}/segments/{segment['id']}", segment["speaker_id"]
    for what, method, path, body in (
        ("a thumbnail", "GET", f"/media/shows/{segment['show_id']}/frame?at={segment['start']}", None),
        (f"a clip of {segment['duration']:.0f} s", "GET", f"{own}/clip.mp4", None),
        ("a share link", "POST", f"{own}/shares", None),
        ("confirming a segment", "PUT", f"{own}/review", {"speaker_id": speaker}),
        ("keeping it as a sample", "POST", f"{own}/sample", None),
    ):
        request = partial(server.api.request, method, path, json=body)
        report(what, seconds(lambda request=request: request().raise_for_status()))
    report("  then to its speaker's new model, and matching", seconds(server.wait_for_jobs))
    reel = call(server, "POST", f"/speakers/{speaker}/reels", json={"day": DAY, "zone": "UTC"})
    report(f"a reel of {reel['seconds']:.0f} s", seconds(server.wait_for_jobs))


def _time_upkeep(server: Server, work: Path, scratch: Path) -> None:
    (folder := scratch / "recordings").mkdir()
    for day in range(1, 21):
        shutil.copyfile(work / "clip.mp4", folder / f"2026_01_{day:02}-News.mp4")
    report("import of 20 repeats", seconds(partial(server.run, "import", folder)))
    server.wait_for_jobs()
    report("token create", seconds(partial(server.run, "token", "create", "timed")))
    report("doctor", seconds(partial(server.run, "doctor")))
    written = seconds(partial(server.run, "backup", backup := scratch / "backup.tar"))
    report(f"backup of {backup.stat().st_size / 1e6:.0f} MB", written)
    report("restore", seconds(partial(Server(data=scratch / "restored").run, "restore", backup)))


def run(suite: Path, work: Path) -> None:
    heading("Features, with real recordings")
    hour_seconds = analysis_seconds(Scanner("neural", suite / "speakers"), work / "hour.mp4", 3)
    with tempfile.TemporaryDirectory() as folder:
        scratch, models = Path(folder), get_settings().models or ""
        _time_first_page(Server(data=scratch / "empty", models=models))
        with Server(data=scratch / "data", models=models) as server:
            server.run("import", "--speakers", suite / "speakers")
            report("enrolling every speaker", seconds(server.wait_for_jobs))
            _time_uploads(server, work, hour_seconds)
            _time_segment(server)
            _time_upkeep(server, work, scratch)
