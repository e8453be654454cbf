"""Commands that let the owner in."""

from typing import Annotated

import typer

from app.core.command_line import Demo, choose_archive
lazy from app.core.database import transaction
lazy from app.core.migrate import migrate
lazy from app.features.accounts import sign_in, tokens, users
lazy from app.features.accounts.schemas import NewToken

commands = typer.Typer()
token_commands = typer.Typer(help="Make API tokens.", no_args_is_help=True)
commands.add_typer(token_commands, name="token")


@token_commands.command()
def create(
    name: Annotated[str, typer.Argument(help="What the token is for.")],
    role: Annotated[str, typer.Option(help="The most it may do: viewer, editor or admin.")] = "admin",
    demo: Demo = False,
) -> None:
    """Print a new token of the owner's, and nothing else."""
    wanted = NewToken.model_validate({"name": name, "role": role})
    choose_archive(demo)
    migrate()
    with transaction() as session:
        _, secret = tokens.create_token(session, users.owner(session), wanted.name, wanted.role or "admin")
    typer.echo(secret)


@commands.command()
def login(demo: Demo = False) -> None:
    """Print a link that signs the owner in, once."""
    choose_archive(demo)
    migrate()
    with transaction() as session:
        link = sign_in.create_link(session, users.owner(session))
    typer.echo(link)
