from datetime import timedelta

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from app.alerts.models import Delivery
from app.alerts.transports import post_webhook, send_text
from app.database import now, transaction
from app.jobs import Run, handler, periodic
from celebvoices.errors import CelebvoicesError

RETRY_SECONDS = (5, 30, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 10 * 3600)
LOG_KEPT = timedelta(days=90)


def _give_up(session: Session, delivery_id: int, cause: str) -> None:
    session.execute(update(Delivery).filter_by(id=delivery_id, status="pending").values(status="failed"))


@handler(
    "deliver",
    queue="alerts",
    title="Send an alert",
    link="/alerts",
    on_failure=_give_up,
    retry_seconds=RETRY_SECONDS,
)
def deliver(run: Run) -> None:
    with transaction() as session:
        delivery = session.get(Delivery, run.subject_id)
    if delivery is None or delivery.status == "delivered":
        return
    destination = delivery.destination
    if destination.secret:
        outcome = post_webhook(destination.url, destination.secret, delivery.message_id, delivery.body)
    else:
        outcome = send_text(destination.url, delivery.subject, delivery.body)
    attempts = [*delivery.attempts, {"at": now().isoformat(), "detail": outcome.detail[:500]}]
    with run.transaction() as session:
        status = "delivered" if outcome.delivered else "pending"
        session.execute(update(Delivery).filter_by(id=delivery.id).values(status=status, attempts=attempts))
    if not outcome.delivered:
        # Every user can read a job's cause, and the detail may name the destination's address.
        raise CelebvoicesError("The destination did not take the alert. The delivery log says why.")


@periodic(3600)
def prune_log() -> None:
    with transaction() as session:
        session.execute(delete(Delivery).where(Delivery.created_at < now() - LOG_KEPT))
