"""The record of who changed what."""

from sqlalchemy.orm import Session

from app.accounts.models import AuditEvent


def actor_name(session: Session) -> str:
    """The user whose request this session serves; `system` in a job or on the command line."""
    actor = session.info.get("actor")
    return str(actor.name) if actor else "system"


def audit(session: Session, action: str, subject_id: int | None = None, detail: str = "") -> None:
    """Record an action such as `speaker.delete`, in the transaction that carries it out."""
    session.add(AuditEvent(actor=actor_name(session), action=action, subject_id=subject_id, detail=detail))
