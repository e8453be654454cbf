"""Times the product beside its peers, and each feature through the pages, the API and the command line."""

import os
import subprocess
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from app.core.settings import get_settings
from benchmarks import analysis, features, growth, queries, words
from benchmarks.figures import heading, misses
from benchmarks.inputs import make_inputs

SMALL_HOURS, LARGE_HOURS = 50, 10_000
Part = StrEnum("Part", "analysis words features small sqlite postgresql")


def archive(work: Path, name: str, hours: int, database_url: str = "") -> dict[str, object]:
    """The settings of a server for a generated archive, which is made if it is not there yet."""
    heading(f"An archive of {hours:,} hours on {'PostgreSQL' if database_url else 'SQLite'}")
    if not (data := work / name).exists():
        generate = [sys.executable, "-m", "benchmarks.archive", str(data), "--hours", str(hours)]
        subprocess.run(generate, env=os.environ | {"CELEBVOICES_DATABASE_URL": database_url}, check=True)
    return {"data": data, "database_url": database_url, "models": get_settings().models or ""}


def main(
    suite: Annotated[Path, typer.Argument(resolve_path=True, help="With speakers/ and shows/*.opus.")],
    work: Annotated[
        Path, typer.Argument(resolve_path=True, help="Keeps what is made, 8 GB, for the next run.")
    ],
    senko: Annotated[Path | None, typer.Option(help="The Python of an environment that has senko.")] = None,
    whisper: Annotated[
        Path | None, typer.Option(help="The Python of one that has faster-whisper, transformers and torch.")
    ] = None,
    minutes: Annotated[int, typer.Option(max=60, help="How much of the hour to transcribe.")] = 60,
    postgresql: Annotated[str, typer.Option(help="The URL of a database of its own, empty at first.")] = "",
    only: Annotated[list[Part] | None, typer.Option(help="Run only this part; may be repeated.")] = None,
) -> None:
    """Exits with 1 when a figure misses its goal."""
    parts = only or list(Part)
    make_inputs(suite, work)
    if Part.analysis in parts:
        analysis.run(suite, work, senko)
    if Part.words in parts:
        words.run(suite, work, whisper, minutes)
    if Part.features in parts:
        features.run(suite, work)
    if Part.small in parts:
        queries.run(archive(work, "small", SMALL_HOURS), work, loaded=False)
    for part, url in ((Part.sqlite, ""), (Part.postgresql, postgresql)):
        if part in parts and (url or part == Part.sqlite):
            settings = archive(work, part, LARGE_HOURS, url)
            queries.run(settings, work, loaded=True)
            growth.run(settings, work)
    heading(f"{len(misses)} goals missed" + "".join(f"\n  {what}" for what in misses))
    raise typer.Exit(bool(misses))


typer.run(main)
