"""Destinations: where alerts go, and whose appearances each hears of."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.audit import audit
from app.alerts import transports
from app.alerts.models import Destination
from app.alerts.schemas import DestinationChange, DestinationIn
from app.errors import Invalid
from app.paging import Page, Paging, paginate
from app.speakers.models import Speaker


def listing(session: Session, paging: Paging) -> Page[Destination]:
    return paginate(session, select(Destination), paging, Destination.id)


def _check_speakers(session: Session, speaker_ids: list[int] | None) -> None:
    if unknown := set(speaker_ids or ()).difference(session.scalars(select(Speaker.id))):
        raise Invalid(f"There is no speaker {min(unknown)}.", field="speaker_ids")


def create(session: Session, wanted: DestinationIn) -> Destination:
    _check_speakers(session, wanted.speaker_ids)
    destination = Destination(**dict(wanted))
    if wanted.url.lower().startswith(("http:", "https:")):
        destination.kind, destination.address = "webhook", transports.webhook_label(wanted.url)
        destination.secret = transports.new_secret()
    else:
        destination.kind, destination.address = "apprise", transports.apprise_label(wanted.url)
    session.add(destination)
    session.flush()
    audit(session, "destination.create", destination.id, f"{destination.name} ({destination.address})")
    return destination


def change(session: Session, destination: Destination, wanted: DestinationChange) -> Destination:
    destination.name = wanted.name or destination.name
    if wanted.enabled is not None:
        destination.enabled = wanted.enabled
    if "speaker_ids" in wanted.model_fields_set:
        _check_speakers(session, wanted.speaker_ids)
        destination.speaker_ids = wanted.speaker_ids
    audit(session, "destination.change", destination.id, destination.name)
    return destination


def delete(session: Session, destination: Destination) -> None:
    audit(session, "destination.delete", destination.id, destination.name)
    session.delete(destination)
