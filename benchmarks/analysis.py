"""The analysis without a server: as a library, beside senko, and by `scan`."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from app.cli.offline.scanner import Scanner
from app.core.settings import get_settings
from benchmarks.figures import heading, report, seconds
from celebvoices.media.decode import Audio
from celebvoices.voices.engine import Engine
from tests.processes import COMMAND


def analysis_seconds(scanner: Scanner, show: Path, repeats: int = 1) -> float:
    """Decoding, segmentation, every score and the decision."""
    return seconds(
        lambda: scanner.matcher.match(scanner.engine.analyse(Audio(show)), scanner.gallery), repeats
    )


def _time_library(suite: Path, work: Path, senko: Path | None) -> None:
    clip, hour = work / "clip.mp4", work / "hour.mp4"
    scanner = Scanner("neural", suite / "speakers")
    report("neural, 30 s", analysis_seconds(scanner, clip, 3))
    report("neural, an hour", ours := analysis_seconds(scanner, hour, 3))
    if senko:
        peer = [senko, Path(__file__).with_name("peer.py"), work / "hour.wav", work / "start.wav"]
        report(
            "senko, warm, diarization of the hour", theirs := float(subprocess.check_output(peer).split()[-1])
        )
        report("senko's time over ours", theirs / ours, "times", at_least=8)
    scanner.engine = Engine("neural", replace(get_settings().engine_options, precision="f32"))
    report("neural in f32, an hour", analysis_seconds(scanner, hour))
    report("classic, an hour", analysis_seconds(Scanner("classic", suite / "speakers"), hour))


def _time_commands(suite: Path, work: Path) -> None:
    def command(*arguments: object, repeats: int = 3) -> float:
        words = [*COMMAND, *map(str, arguments)]
        return seconds(partial(subprocess.run, words, check=True, capture_output=True), repeats)

    report("celebvoices --help", command("--help"), at_most=0.4)
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryDirectory() as one:
        speaker = min((suite / "speakers").iterdir())
        shutil.copytree(speaker, Path(one, speaker.name))
        scan = partial(command, "scan", "--out", out)
        report("scan of 30 s, whole process", scan(work / "clip.mp4"), at_most=3)
        report("the same, enrolling one speaker first", scan(work / "clip.mp4", "--speakers", one))
        everybody = scan(work / "hour.mp4", "--speakers", suite / "speakers", repeats=1)
        report("scan of an hour, enrolling every speaker first", everybody)


def run(suite: Path, work: Path, senko: Path | None) -> None:
    heading("Analysis")
    _time_library(suite, work, senko)
    _time_commands(suite, work)
