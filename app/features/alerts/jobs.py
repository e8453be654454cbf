from datetime import timedelta

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from app.core.database import now, transaction
from app.core.encryption import WrongKey
from app.features.alerts import deliveries
from app.features.alerts.tables import Delivery
from app.features.alerts.transports import Outcome, post_webhook, send_text
from app.jobs import Queue, Run, handler, periodic
from celebvoices.base.errors import CelebvoicesError
from celebvoices.base.messages import Message

RETRY_SECONDS = (5, 30, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 10 * 3600)
LOG_KEPT = timedelta(days=90)


def _give_up(session: Session, delivery_id: int, cause: Message) -> None:
    session.execute(update(Delivery).filter_by(id=delivery_id, status="pending").values(status="failed"))


def _send(delivery: Delivery) -> Outcome:
    try:
        url, secret = delivery.destination.url, delivery.destination.secret
    except WrongKey as error:
        return Outcome(False, error.message)
    match delivery.destination.kind:
        case "webhook":
            return post_webhook(url, secret or "", delivery.message_id, delivery.body)
        case "apprise":
            return send_text(url, delivery.subject, delivery.body, delivery.reached)


@handler(
    "deliver",
    queue=Queue("alerts", is_private=True),
    title="Send an alert",
    link="/alerts",
    on_failure=_give_up,
    retry_seconds=RETRY_SECONDS,
)
def deliver(run: Run) -> None:
    with run.transaction() as session:
        delivery = session.get(Delivery, run.subject_id)
        if delivery is None or delivery.status == "delivered":
            return
        if deliveries.is_held_back(delivery):
            deliveries.stop(delivery)
            return
        deliveries.add_quotes(session, delivery)
        delivery.status = "pending"
    outcome = _send(delivery)
    # What has arrived is recorded even if the job was stopped meanwhile, so that it is never sent again.
    with transaction() as session:
        if delivery := session.get(Delivery, run.subject_id):
            deliveries.note(delivery, outcome.detail)
            delivery.reached = sorted({*delivery.reached, *outcome.reached})
            if outcome.delivered:
                delivery.status = "delivered"
    if not outcome.delivered:
        # Every user can read a job's cause, and the detail may name the destination's address.
        raise CelebvoicesError(Message("not_delivered"))


@periodic(3600)
def prune_log() -> None:
    with transaction() as session:
        session.execute(delete(Delivery).where(Delivery.created_at < now() - LOG_KEPT))
