"""The record of who changed what."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from app.core.tables import AuditEvent

type Facts = Mapping[str, object]


def actor_name(session: Session) -> str:
    """The user whose request this session serves; `system` in a job or on the command line."""
    actor = session.info.get("actor")
    return str(actor.name) if actor else "system"


def audit(session: Session, action: str, subject_id: int | None = None, detail: str = "") -> None:
    """Record an action such as `speaker.delete`, in the transaction that carries it out."""
    session.add(AuditEvent(actor=actor_name(session), action=action, subject_id=subject_id, detail=detail))


def audit_change(
    session: Session, action: str, subject_id: int | None, name: str, before: Facts, after: Facts
) -> None:
    """Record an edit as `Ana: role “editor” → “viewer”`, unless it changed nothing."""
    changes = [
        f"{fact} {_quoted(before.get(fact))} → {_quoted(value)}"
        for fact, value in after.items()
        if value != before.get(fact)
    ]
    if changes:
        audit(session, action, subject_id, f"{name}: {'; '.join(changes)}")


def _quoted(value: object) -> str:
    return "none" if value in (None, "") else f"“{value}”"
