from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from app.alerts.models import DeliveryStatus, DestinationKind
from app.schemas import Id, Name, Schema, Text

Followed = Annotated[
    list[Id] | None,
    AfterValidator(lambda ids: sorted(set(ids)) if ids else None),
    Field(description="Whose appearances to tell. Null or empty for every speaker."),
]


class DestinationIn(Schema):
    name: Name
    url: Text = Field(description="http(s)://… for a signed webhook; any Apprise URL for e-mail or chat.")
    speaker_ids: Followed = None


class DestinationChange(Schema):
    """What is left out stays as it is."""

    name: Name | None = None
    enabled: bool | None = None
    speaker_ids: Followed = None


class DestinationOut(Schema):
    id: int
    name: str
    kind: DestinationKind
    address: str = Field(description="The host or the service. The full URL is never shown again.")
    speaker_ids: list[int] | None
    enabled: bool
    created_at: datetime


class NewDestination(DestinationOut):
    secret: str | None = Field(description="A webhook's signing secret. Given only now.")


class AttemptOut(Schema):
    at: datetime
    detail: str


class DeliveryOut(Schema):
    id: int
    destination_id: int
    message_id: str
    subject: str
    status: DeliveryStatus
    attempts: list[AttemptOut]
    created_at: datetime
