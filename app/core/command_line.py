"""What the commands share. It imports nothing heavy, so that help is instant."""

import os
from typing import Annotated

import typer

lazy from app.core.settings import Settings, get_settings

Demo = Annotated[bool, typer.Option("--demo", help="Use the demo, which has a data folder of its own.")]


def override(**values: object) -> Settings:
    """Change settings for this process and for those it starts."""
    os.environ.update({f"CELEBVOICES_{name.upper()}": str(v) for name, v in values.items() if v is not None})
    get_settings.cache_clear()
    return get_settings()


def choose_archive(demo: bool) -> None:
    """The demo touches nothing of the real archive: not its database, broker or watched folder."""
    if demo:
        data = override().folder("demo")
        override(demo=True, data=data, database_url="", broker_url="", watch_folder="", retention_days="")
