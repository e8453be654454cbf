"""Commands that look after an installation."""

from pathlib import Path
from typing import Annotated

import typer

lazy from app.core.encryption import whereabouts
lazy from app.features.operations.backup import back_up
lazy from app.features.operations.backup import restore as restore_backup
lazy from app.features.operations.doctor import examine

commands = typer.Typer()


@commands.command()
def doctor() -> None:
    """Check ffmpeg, disk, database, broker, workers, networks and files."""
    healthy = True
    for name, verdict, text in examine():
        typer.echo(f"{verdict:8} {name}: {text}")
        healthy &= verdict != "FAILED"
    raise typer.Exit(0 if healthy else 1)


@commands.command()
def backup(
    target: Annotated[Path, typer.Argument(help="The tar file to write, or a folder for it.")],
    media: Annotated[
        bool, typer.Option(help="Whether to include uploaded shows and playback copies.")
    ] = True,
) -> None:
    """Back up the archive, even while it is being served."""
    typer.echo(back_up(target, media))
    if key := whereabouts():
        typer.echo(
            f"Not in the backup: {key}, the key to its alert destinations. Keep a copy apart.", err=True
        )


@commands.command()
def restore(
    source: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file made by `backup`.")],
    key: Annotated[
        Path | None,
        typer.Option(
            exists=True, dir_okay=False, help="The former archive's secret.key, for its destinations."
        ),
    ] = None,
) -> None:
    """Restore a backup into an empty archive, on either kind of database."""
    notices = restore_backup(source, *filter(None, [key]))
    typer.echo("Restored. `celebvoices doctor` checks that every file is there.")
    for notice in notices:
        typer.echo(notice)
