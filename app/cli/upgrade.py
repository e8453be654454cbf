from enum import StrEnum
from typing import Annotated

import typer

from app.core.command_line import Demo, choose_archive
lazy from app.archive.descriptions.outdated import measure_upgrade
lazy from app.core.database import transaction
lazy from app.core.formatting import plural
lazy from app.core.migrate import migrate
lazy from app.core.settings import get_settings
lazy from app.pipeline.upgrade.service import upgrade_archive
lazy from celebvoices.voices.engine import Engine

commands = typer.Typer()


class Target(StrEnum):
    neural = "neural"
    classic = "classic"


@commands.command()
def upgrade(
    engine: Annotated[Target, typer.Option(help="The engine to move to.")] = Target.neural, demo: Demo = False
) -> None:
    """Analyse the archive again with the neural engine, in the background, keeping every review."""
    choose_archive(demo)
    migrate()
    # Loading it proves that the networks are there before anything is given up.
    model = Engine(engine.value, get_settings().engine_options).model
    with transaction() as session:
        upgrade_archive(session, engine.value, model)
        state = measure_upgrade(session)
    typer.echo(f"The archive uses the {engine} engine.")
    if queued := state.waiting:
        typer.echo(
            f"The workers will analyse {plural(queued, 'show')} again; each keeps its results until then."
        )
    if stranded := state.stranded:
        typer.echo(f"Left as they are, since their media has expired: {plural(stranded, 'show')}.")
