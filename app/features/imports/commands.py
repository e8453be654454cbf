from pathlib import Path
from typing import Annotated, Literal

import typer

lazy from app.features.imports.steps import ImportCommand

commands = typer.Typer()


@commands.command("import")
def import_files(
    folder: Annotated[
        Path | None,
        typer.Argument(exists=True, resolve_path=True, help="Recordings, at any depth; or a single one."),
    ] = None,
    catalogue: Annotated[
        Path | None,
        typer.Option(
            "--catalogue",
            "--catalog",
            exists=True,
            dir_okay=False,
            resolve_path=True,
            help="CSV with the columns file, title, channel and aired_at.",
        ),
    ] = None,
    speakers: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, resolve_path=True, help="Enrol NAME/* of this folder."),
    ] = None,
    channel: Annotated[str | None, typer.Option(help="For every show whose row has none.")] = None,
    zone: Annotated[
        str | None,
        typer.Option(help="Of local times, e.g. Europe/Lisbon. Default: the channel's, else the setting."),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read a date such as 03/04/2011.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be imported.")] = False,
) -> None:
    """Add a folder of shows in place, or of speakers. No original is changed or deleted."""
    if folder is None and speakers is None:
        raise typer.BadParameter("Give a FOLDER of shows, or --speakers, or both.")
    command = ImportCommand(dry_run)
    plan = folder and command.plan(folder, catalogue, speakers, channel, zone, date_order)
    if speakers:
        command.enrol(speakers)
    if plan:
        command.add_shows(plan)
    if command.failures:
        raise typer.Exit(1)
