"""Names and words together, beside faster-whisper small."""

import os
import subprocess
import tempfile
from pathlib import Path

import ffmpeg

from app.cli.offline.transcribing import prepare_words
from benchmarks.figures import heading, report, seconds
from tests.processes import COMMAND


def run(suite: Path, work: Path, whisper: Path | None, minutes: int) -> None:
    """Our time is the whole process, with loading and enrolling. The peer's is warm."""
    heading(f"Words, on {minutes} minutes")
    prepare_words()
    show = work / f"{minutes}-minutes.wav"
    ffmpeg.input(str(work / "hour.wav"), t=60 * minutes).output(str(show)).run(
        quiet=True, overwrite_output=True
    )
    usages = []

    def scan() -> None:
        with tempfile.TemporaryDirectory() as out:
            arguments = ["scan", "--words", show, "--speakers", suite / "speakers", "--out", out]
            _, status, usage = os.wait4(
                subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.DEVNULL).pid, 0
            )
            assert status == 0
            usages.append(usage)

    report("scan --words, whole process", ours := seconds(scan))
    report("  its peak memory", usages[0].ru_maxrss * 1024 / 1e6, "MB", at_most=2000)
    if whisper:
        peer = [
            whisper,
            Path(__file__).with_name("whisper_peer.py"),
            work / "whisper-small",
            show,
            work / "start.wav",
        ]
        if not (work / "whisper-small").exists():
            converter = [whisper.with_name("ct2-transformers-converter"), "--model", "openai/whisper-small"]
            options = ["--quantization", "int8", "--copy_files", "tokenizer.json", "preprocessor_config.json"]
            subprocess.run([*converter, "--output_dir", work / "whisper-small", *options], check=True)
        report("faster-whisper small, warm", theirs := float(subprocess.check_output(peer).split()[-1]))
        report("its time over ours", theirs / ours, "times", at_least=4)
