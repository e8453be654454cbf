from pathlib import Path
from typing import Annotated

import typer

from celebvoices.options import EngineChoice

commands = typer.Typer()

EngineOption = Annotated[
    EngineChoice | None, typer.Option(help="Default: CELEBVOICES_ENGINE, else auto.", case_sensitive=False)
]


@commands.command()
def scan(
    shows: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, metavar="SHOW...")],
    out: Annotated[Path, typer.Option(file_okay=False, help="Gets STEM.json and STEM.rttm for each show.")],
    speakers: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Samples, as NAME/*.")
    ] = None,
    engine: EngineOption = None,
) -> None:
    """Find speakers in shows, without a server."""
    from app.offline.scanning import scan_shows

    if scan_shows(shows, speakers, out, engine):
        raise typer.Exit(1)
