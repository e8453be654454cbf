"""Queues messages for destinations, and keeps the log of what became of them."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from pydantic_core import to_json
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from app.archive.counting.appearances import Appearance, add_words
from app.archive.tables.words import SavedSearch, Transcript
from app.archive.words.schemas import QuoteOut
from app.core.audit import audit
from app.core.database import now
from app.core.encryption import WrongKey
from app.core.errors import Conflict
from app.core.paging import Page, Paging, paginate
from app.core.records import fetch
from app.features.alerts.tables import Delivery, Destination
from app.jobs import Wait, enqueue
from app.jobs.service import cancel_jobs
from celebvoices.base.messages import Message

QUOTE_WAIT = timedelta(minutes=1)
QUOTES_A_MESSAGE = 20
TEST_SUBJECT = "Test alert"
TEST_TEXT = "This is a test. Alerts from Celebrity Voices will arrive here."


def tell(session: Session, destination: Destination, appearances: Sequence[Appearance]) -> None:
    """A program gets an event for each appearance; people get one message for all found together."""
    for some in _messages(destination, appearances):
        delivery = _queue(session, destination, _subject(some), _body(destination, some))
        delivery.unquoted = [each.model_dump(mode="json") for each in some]


def tell_quotes(
    session: Session, destination: Destination, search: SavedSearch, quotes: Sequence[QuoteOut]
) -> None:
    for some in _messages(destination, quotes):
        data = {"search": {"id": search.id, "name": search.name}, "quote": some[0]}
        body = (
            _event("quote.found", data) if destination.kind == "webhook" else _text(some[:QUOTES_A_MESSAGE])
        )
        _queue(session, destination, f"{search.name}: {_subject(some)}", body)


def add_quotes(session: Session, delivery: Delivery) -> None:
    """Before the first attempt. Raises `Wait` while the words that its destination waits for are coming."""
    appearances = [Appearance.model_validate(each) for each in delivery.unquoted or ()]
    add_words(session, appearances)
    unquoted = [each.show.id for each in appearances if not any(turn.text for turn in each.segments)]
    coming = exists().where(
        Transcript.show_id.in_(unquoted), Transcript.status.in_(["queued", "transcribing"])
    )
    may_wait = delivery.destination.waits_for_quote and now() < delivery.created_at + QUOTE_WAIT
    if may_wait and unquoted and session.scalar(select(coming)):
        raise Wait(Message("waiting_for_quote"))
    if appearances:
        delivery.body, delivery.unquoted = _body(delivery.destination, appearances), None


def _messages[News](destination: Destination, news: Sequence[News]) -> list[Sequence[News]]:
    return [[each] for each in news] if destination.kind == "webhook" else [news] if news else []


def _subject(news: Sequence[Appearance | QuoteOut]) -> str:
    return news[0].headline + (f", and {len(news) - 1} more" if news[1:] else "")


def _text(news: Sequence[Appearance | QuoteOut]) -> str:
    return "\n\n".join(f"{each.headline}\n{each.summary}\n{each.url}" for each in news)


def _body(destination: Destination, appearances: Sequence[Appearance]) -> str:
    return _event("appearance.found", appearances[0]) if destination.kind == "webhook" else _text(appearances)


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
