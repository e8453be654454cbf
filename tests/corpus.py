"""Running the command line on the corpus of real speech, and scoring what it writes."""

import runpy
import subprocess
from pathlib import Path

from tests.processes import COMMAND, environment

SHARED = Path(__file__).resolve().parents[2] / "shared"
MODELS = SHARED / "models" if SHARED.is_dir() else ""
"""Without it the networks come from the hub, and the default engine is `classic` where that refuses."""


def celebvoices(*arguments, **settings):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(**settings), capture_output=True, text=True)


def scan_suite(shared, name, out, *arguments, speakers=None, **settings):
    """`name` is a suite of the corpus, or the path of another."""
    suite = shared / "corpus" / name
    speakers = speakers or suite / "speakers"
    enrolled = ["--speakers", speakers] if speakers.is_dir() else []
    shows = sorted(suite.glob("shows/*.opus"))
    done = celebvoices(
        "scan", *shows, *enrolled, "--out", out, *arguments, models=shared / "models", **settings
    )
    assert done.returncode == 0, done.stderr


def score(shared, suite, out):
    figures = runpy.run_path(str(shared / "corpus" / "score.py"))["score"](shared / "corpus" / suite, out)
    print(suite, figures)
    return figures
