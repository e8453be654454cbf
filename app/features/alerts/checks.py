from sqlalchemy import select

from app.core.database import transaction
from app.core.findings import Findings, listed
from app.features.alerts.tables import Destination


def check_destinations() -> Findings:
    with transaction() as session:
        locked = [each.name for each in session.scalars(select(Destination)) if each.needs_secrets]
    if locked:
        cure = "Type their addresses again under Alerts, or put the key back"
        yield "FAILED", f"{len(locked)} cannot be decrypted. {cure}:{listed(locked)}"


CHECKS = {"destinations": check_destinations}
