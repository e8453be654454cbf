from pathlib import Path
from typing import Annotated, Literal

import typer

from celebvoices.base.options import EngineChoice
lazy from app.cli.offline.evaluating import evaluate_suite
lazy from app.cli.offline.scanning import scan_shows
lazy from app.cli.offline.training import train_from
lazy from app.cli.offline.transcribing import prepare_words
lazy from app.core.settings import get_settings
lazy from celebvoices.base.errors import NetworkMissing
lazy from celebvoices.runtime import networks
lazy from celebvoices.words.preparing import folder_of, is_prepared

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
    words: Annotated[bool, typer.Option("--words", help="Also transcribe each segment.")] = False,
) -> None:
    """Find speakers in shows, without a server."""
    if scan_shows(shows, speakers, out, engine, words):
        raise typer.Exit(1)


@commands.command()
def evaluate(
    suite: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="With speakers/ and shows/.")],
    engine: EngineOption = None,
    out: Annotated[Path | None, typer.Option(file_okay=False, help="Gets trials.tsv and DET plots.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only the overall figures.")] = False,
) -> None:
    """Measure each classifier on shows whose speakers are known."""
    evaluate_suite(suite, engine, out, as_json)


@commands.command()
def train_background(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="One speaker to a file.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The model, an .npz file.")],
) -> None:
    """Train the UBM, the cohorts and the gender classifier."""
    train_from(folder, out)


@commands.command()
def models(
    action: Annotated[
        Literal["show", "fetch"], typer.Argument(help="fetch downloads what is missing.")
    ] = "show",
    words: Annotated[bool, typer.Option("--words", help="Fetch the word network too: 2.5 GB.")] = False,
) -> None:
    """Show the neural networks, or fetch them."""
    folder, failed = get_settings().models, False
    typer.echo(f"Folder (CELEBVOICES_MODELS): {folder or 'none'}")
    for network in (networks.SEGMENTATION, networks.VOICE):
        try:
            path = (networks.fetch if action == "fetch" else networks.find)(network, folder)
            state = (
                path or f"missing. Run `celebvoices models fetch`, or add {network.file_name} to the folder."
            )
        except NetworkMissing as error:
            state, failed = str(error), True
        typer.echo(f"{network.name} ({network.licence}, {network.repository}): {state}")
    if words and action == "fetch":
        prepare_words()
    options, network = get_settings().engine_options, networks.WORDS
    state = (
        folder_of(options)
        if is_prepared(options)
        else "not prepared. A worker does it, or `models fetch --words`."
    )
    typer.echo(f"{network.name} ({network.licence}, {network.repository}): {state}")
    if failed:
        raise typer.Exit(1)
