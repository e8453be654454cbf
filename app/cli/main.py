"""The entry point. Command modules import what is heavy lazily, so that help is instant."""

import sys

import typer
lazy from pydantic import ValidationError
lazy from sqlalchemy.exc import ArgumentError, OperationalError

from app.cli import serve, upgrade
from app.cli.offline import commands as offline
from app.core.parts import part_modules
from app.wiring import wire
from celebvoices.base.errors import CelebvoicesError

commands = typer.Typer(
    help="Find public figures' voices in news shows. Settings are CELEBVOICES_* variables.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
wire()
for module in (serve, upgrade, offline, *part_modules("commands")):
    commands.add_typer(module.commands)


def _explain(error: Exception) -> str | None:
    """The message for a failure that the user can mend; None for a bug, which keeps its traceback."""
    if isinstance(error, ValidationError):
        name = (lambda field: f"CELEBVOICES_{field.upper()}") if error.title == "Settings" else str
        return "; ".join(f"{name(''.join(map(str, e['loc'][:1])))}: {e['msg']}" for e in error.errors())
    if isinstance(error, OperationalError):
        return f"The database cannot be used: {error.orig}"
    if isinstance(error, ArgumentError) and ("URL" in str(error) or "plugin" in str(error)):
        return "CELEBVOICES_DATABASE_URL should look like postgresql://USER:PASSWORD@HOST/DATABASE."
    return str(error) if isinstance(error, CelebvoicesError | OSError) else None


def cli() -> None:
    try:
        commands(prog_name="celebvoices")
    except Exception as error:
        if message := _explain(error):
            sys.exit(f"Error: {message}")
        raise
