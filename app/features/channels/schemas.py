from typing import Annotated

from pydantic import BeforeValidator, Field

from app.archive.tables.channels import ChannelWords
from app.core.records import View
from app.core.schemas import Blank, Id, Name, Schema, Zone


def _one_a_line(given: object) -> object:
    """As a form sends them."""
    return [line for line in given.splitlines() if line.strip()] if isinstance(given, str) else given or []


class ChannelFields(Schema):
    name: Name | None = Field(default=None, description="The former name becomes an alias.")
    aliases: Annotated[list[Name], BeforeValidator(_one_a_line)] = Field(
        default=[], max_length=100, description="Other names that uploads, files and filters may use."
    )
    time_zone: Annotated[Zone | None, Blank] = Field(
        default=None, description="For air times that come without one, from now on."
    )
    words: ChannelWords = Field(default="all", description="Whose speech is transcribed, from now on.")


class ChannelIn(ChannelFields):
    name: Name


class ChannelEdit(ChannelFields):
    """What is left out stays as it is."""

    seen_version: str | None = Field(
        default=None, description="The `version` that you read. If it has changed since, the answer is 409."
    )


class ChannelMerge(Schema):
    source_id: Id = Field(
        description="The channel whose shows and names come to this one. It is then deleted."
    )


class ChannelOut(View):
    id: int
    name: str
    aliases: list[str]
    time_zone: str | None
    words: ChannelWords
    show_count: int
    version: str
    merging_into_id: int | None = Field(description="Set while a worker moves its shows to that channel.")
