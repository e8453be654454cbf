"""Destinations: where alerts go, and whose appearances each hears of."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.tables.speakers import Speaker
from app.archive.tables.words import SavedSearch
from app.core.audit import Facts, audit, audit_change
from app.core.encryption import WrongKey, decrypt, encrypt
from app.core.errors import Invalid
from app.core.paging import Page, Paging, paginate
from app.features.alerts import deliveries, transports
from app.features.alerts.schemas import DestinationChange, DestinationIn, DestinationOut, SavedDestination
from app.features.alerts.tables import Destination
from celebvoices.base.messages import Message, verbatim


def listing(session: Session, paging: Paging) -> Page[Destination]:
    return paginate(session, select(Destination), paging, Destination.id)


def speaker_names(session: Session) -> dict[int, str]:
    return dict(session.execute(select(Speaker.id, Speaker.name).order_by(Speaker.search_name)).all())


def _follow(session: Session, destination: Destination, speaker_ids: list[int] | None) -> None:
    if unknown := set(speaker_ids or ()).difference(speaker_names(session), destination.speaker_ids or ()):
        raise Invalid(f"There is no speaker {min(unknown)}.", field="speaker_ids")
    destination.speaker_ids = speaker_ids


def search_names(session: Session) -> dict[int, str]:
    return dict(session.execute(select(SavedSearch.id, SavedSearch.name).order_by(SavedSearch.id)).all())


def _follow_searches(session: Session, destination: Destination, search_ids: list[int]) -> None:
    if unknown := set(search_ids).difference(search_names(session), destination.search_ids or ()):
        raise Invalid(f"There is no saved search {min(unknown)}.", field="search_ids")
    destination.search_ids = search_ids


def choose_audience(session: Session, search_id: int, destination_ids: list[int]) -> None:
    for destination in session.scalars(select(Destination)).all():
        others = set(destination.search_ids) - {search_id}
        search_ids = sorted(others | {search_id} if destination.id in destination_ids else others)
        change(session, destination, DestinationChange.model_validate({"search_ids": search_ids}))


def _set_address(destination: Destination, url: str) -> None:
    kind, address = transports.describe(url)
    if destination.kind not in (None, kind):
        raise Invalid(
            "A webhook cannot become e-mail or chat, or the reverse. Add a destination.", field="url"
        )
    destination.kind, destination.address, destination.encrypted_url = kind, address, encrypt(url)


def _set_secret(destination: Destination, secret: str) -> str:
    if destination.kind != "webhook":
        raise Invalid("Only a webhook has a signing secret.", field="secret")
    transports.check_secret(secret)
    destination.encrypted_secret = encrypt(secret)
    return secret


def _saved(destination: Destination, new_secret: str | None) -> SavedDestination:
    return SavedDestination(**dict(DestinationOut.model_validate(destination)), secret=new_secret)


def create(session: Session, wanted: DestinationIn) -> SavedDestination:
    destination = Destination(name=wanted.name, appearances=wanted.appearances)
    _follow_searches(session, destination, wanted.search_ids)
    _follow(session, destination, wanted.speaker_ids)
    _set_address(destination, wanted.url)
    is_for_people = destination.kind != "webhook"
    destination.waits_for_quote = is_for_people if wanted.waits_for_quote is None else wanted.waits_for_quote
    new_secret = _set_secret(destination, transports.new_secret()) if destination.kind == "webhook" else None
    session.add(destination)
    session.flush()
    audit(
        session,
        "destination.create",
        destination.id,
        Message("destination_at", name=destination.name, address=destination.address),
    )
    return _saved(destination, new_secret)


def _facts(session: Session, destination: Destination) -> Facts:
    names = speaker_names(session)
    followed = [
        verbatim(names[each]) if each in names else Message("deleted_speaker", speaker_id=each)
        for each in destination.speaker_ids or ()
    ]
    return {
        "name": destination.name,
        "state": Message("sending") if destination.enabled else Message("paused"),
        "speakers": (followed or Message("every_speaker")) if destination.appearances else None,
        "searches": [
            verbatim(name) for n, name in search_names(session).items() if n in destination.search_ids
        ]
        or None,
        "waits_for_quote": str(destination.waits_for_quote).lower(),
    }


def change(session: Session, destination: Destination, wanted: DestinationChange) -> SavedDestination:
    before, new_secret = _facts(session, destination), None
    destination.name = wanted.name or destination.name
    if "speaker_ids" in wanted.model_fields_set:
        _follow(session, destination, wanted.speaker_ids)
    if wanted.search_ids is not None:
        _follow_searches(session, destination, wanted.search_ids)
    for name, value in wanted.model_dump(
        include={"appearances", "waits_for_quote"}, exclude_none=True
    ).items():
        setattr(destination, name, value)
    if wanted.secret:
        _set_secret(destination, wanted.secret)
        audit(session, "destination.change", destination.id, Message("new_secret", name=destination.name))
    if wanted.url:
        former = destination.address
        _set_address(destination, wanted.url)
        if destination.needs_secrets:
            new_secret = _set_secret(destination, transports.new_secret())
        detail = Message("new_address", name=destination.name, before=former, after=destination.address)
        audit(session, "destination.change", destination.id, detail)
    if wanted.enabled and destination.needs_secrets:
        raise Invalid(str(WrongKey()), field="url")
    if wanted.enabled:
        destination.enabled = True
    elif wanted.enabled is not None:
        _pause(session, destination)
    after = _facts(session, destination)
    audit_change(session, "destination.change", destination.id, destination.name, before, after)
    return _saved(destination, new_secret)


def _pause(session: Session, destination: Destination) -> None:
    destination.enabled = False
    deliveries.stop_waiting(session, destination)


def delete(session: Session, destination: Destination) -> None:
    audit(session, "destination.delete", destination.id, destination.name)
    deliveries.stop_waiting(session, destination)
    session.delete(destination)


def adopt_restored(session: Session, *key_files: Path) -> list[str]:
    """Put restored secrets under this archive's key. Pause those that no key opens, and name them."""
    paused = []
    for destination in session.scalars(select(Destination).order_by(Destination.id)).all():
        try:
            url = decrypt(destination.encrypted_url, *key_files)
            secret = destination.encrypted_secret and decrypt(destination.encrypted_secret, *key_files)
        except WrongKey:
            _pause(session, destination)
            paused.append(destination.name)
        else:
            destination.encrypted_url, destination.encrypted_secret = encrypt(url), secret and encrypt(secret)
    return paused
