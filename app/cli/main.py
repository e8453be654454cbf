"""The entry point. Command modules import what is heavy inside their functions, so that help is instant."""

import importlib
import pkgutil
import sys

import typer

import app.cli
from celebvoices.errors import CelebvoicesError

commands = typer.Typer(
    help="Find public figures' voices in news shows. Settings are CELEBVOICES_* variables.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in pkgutil.iter_modules(app.cli.__path__):
    if module.name not in ("main", "__main__"):
        commands.add_typer(importlib.import_module(f"app.cli.{module.name}").commands)


def cli() -> None:
    try:
        commands(prog_name="celebvoices")
    except (CelebvoicesError, OSError) as error:
        sys.exit(f"Error: {error}")
