"""Queues messages for destinations, and keeps the log of what became of them."""

import secrets
from collections.abc import Sequence

from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.counting.appearances import Appearance
from app.core.audit import audit
from app.core.database import now
from app.core.encryption import WrongKey
from app.core.errors import Conflict
from app.core.paging import Page, Paging, paginate
from app.core.records import fetch
from app.features.alerts.tables import Delivery, Destination
from app.jobs import enqueue
from app.jobs.service import cancel_jobs
from celebvoices.base.messages import Message

TEST_SUBJECT = "Test alert"
TEST_TEXT = "This is a test. Alerts from Celebrity Voices will arrive here."


def tell(session: Session, destination: Destination, appearances: Sequence[Appearance]) -> None:
    """A program gets an event for each appearance; people get one message for all found together."""
    if destination.kind == "webhook":
        for appearance in appearances:
            _queue(session, destination, appearance.headline, _event("appearance.found", appearance))
    elif appearances:
        more = f", and {len(appearances) - 1} more" if appearances[1:] else ""
        text = "\n\n".join(f"{each.headline}\n{each.summary}\n{each.url}" for each in appearances)
        _queue(session, destination, appearances[0].headline + more, text)


def send_test(session: Session, destination: Destination) -> Delivery:
    if destination.needs_secrets:
        raise WrongKey
    audit(session, "destination.test", destination.id, destination.name)
    body = _event("test", {"message": TEST_TEXT}) if destination.kind == "webhook" else TEST_TEXT
    delivery = _queue(session, destination, TEST_SUBJECT, body)
    delivery.is_test = True
    return delivery


def retry(session: Session, delivery_id: int) -> Delivery:
    """Try a failed delivery afresh, or a pending one without waiting."""
    delivery = fetch(session, Delivery, delivery_id)
    if delivery.status == "delivered":
        raise Conflict("This alert has been delivered.")
    if is_held_back(delivery):
        raise Conflict(f"{delivery.destination.name} is paused. Let it send alerts again first.")
    delivery.status = "pending"
    audit(
        session,
        "delivery.retry",
        delivery.id,
        Message("delivery_to", subject=delivery.subject, name=delivery.destination.name),
    )
    enqueue(session, "deliver", delivery.id, label=delivery.destination.name)
    return delivery


def is_held_back(delivery: Delivery) -> bool:
    """A paused destination gets nothing but one attempt at a test."""
    return not delivery.destination.enabled and (not delivery.is_test or bool(delivery.attempts))


def note(delivery: Delivery, detail: Message) -> None:
    delivery.attempts = [*delivery.attempts, {"at": now().isoformat(), "detail": detail}]


def stop(delivery: Delivery) -> None:
    delivery.status = "failed"
    note(delivery, Message("delivery_stopped"))


def stop_waiting(session: Session, destination: Destination) -> None:
    waiting = select(Delivery).filter_by(destination_id=destination.id, status="pending")
    for delivery in session.scalars(waiting).all():
        cancel_jobs(session, "deliver", delivery.id)
        stop(delivery)


def log(session: Session, paging: Paging, destination_id: int | None = None) -> Page[Delivery]:
    query = select(Delivery).filter_by(destination_id=destination_id) if destination_id else select(Delivery)
    return paginate(session, query, paging, Delivery.id, descending=True)


def _event(kind: str, data: object) -> str:
    return to_json({"type": kind, "timestamp": now(), "data": data}).decode()


def _queue(session: Session, destination: Destination, subject: str, body: str) -> Delivery:
    message_id = f"msg_{secrets.token_hex(16)}"
    delivery = Delivery(destination=destination, message_id=message_id, subject=subject, body=body)
    session.add(delivery)
    session.flush()
    enqueue(session, "deliver", delivery.id, label=destination.name)
    return delivery
