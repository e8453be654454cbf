from sqlalchemy.orm import Session

from app.archive.events import ServiceStarted
from app.features.accounts import sign_in, users


def invite_owner(session: Session, event: ServiceStarted) -> str | None:
    """Until the owner has a password, each start prints a link that signs them in."""
    owner = users.owner(session)
    return None if owner.has_password else f"Sign in, once, with: {sign_in.create_link(session, owner)}"
