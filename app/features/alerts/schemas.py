from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from app.core.schemas import Blank, Id, Name, Schema, Text, Worded
from app.features.alerts.tables import DeliveryStatus, DestinationKind

Followed = Annotated[
    list[Id] | None,
    AfterValidator(lambda ids: sorted(set(ids)) if ids else None),
    Field(description="Whose appearances to tell. Null or empty for every speaker."),
]
Searches = Annotated[
    list[Id], AfterValidator(lambda ids: sorted(set(ids))), Field(description="Saved searches to tell of.")
]
WAITING = "Hold an appearance for up to a minute, so that it comes with its words."


class DestinationIn(Schema):
    name: Name
    url: Text = Field(description="http(s)://… for a signed webhook; any Apprise URL for e-mail or chat.")
    speaker_ids: Followed = None
    appearances: bool = Field(True, description="False for one that hears only of its saved searches.")
    search_ids: Searches = Field(default_factory=list)
    waits_for_quote: bool | None = Field(None, description=f"{WAITING} Default: except for a webhook.")


class DestinationChange(Schema):
    """What is left out stays as it is."""

    name: Name | None = None
    url: Annotated[Text | None, Blank] = Field(None, description="A new address, of the same kind.")
    secret: Annotated[Text | None, Blank] = Field(None, description="A webhook's signing secret, `whsec_…`.")
    enabled: bool | None = None
    speaker_ids: Followed = None
    appearances: bool | None = None
    search_ids: Searches | None = None
    waits_for_quote: bool | None = Field(None, description=WAITING)


class DestinationForm(DestinationChange):
    """A form leaves out the boxes that are not ticked."""

    name: Name
    enabled: bool = False
    every_speaker: Literal["none"] | bool | None = None
    search_ids: Searches = Field(default_factory=list)


class SearchAudience(Schema):
    destination_ids: list[Id] = Field(default_factory=list)


class DestinationOut(Schema):
    id: int
    name: str
    kind: DestinationKind
    address: str = Field(description="The host or the service. The full URL is never shown again.")
    speaker_ids: list[int] | None
    appearances: bool
    search_ids: list[int]
    waits_for_quote: bool
    enabled: bool
    needs_secrets: bool = Field(
        description="Its key is missing: it sends nothing until `url` is given again."
    )
    created_at: datetime


class SavedDestination(DestinationOut):
    secret: str | None = Field(description="A webhook's signing secret, when one has just been made.")


class AttemptOut(Schema):
    at: datetime
    detail: Worded


class DeliveryOut(Schema):
    id: int
    destination_id: int
    message_id: str
    subject: str
    status: DeliveryStatus
    attempts: list[AttemptOut]
    created_at: datetime
