"""The record of who changed what."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from app.core.records import fold
from app.core.tables import AuditEvent
from celebvoices.base.messages import Message, Value, verbatim

type Facts = Mapping[str, Value]
"""By the names that the API gives the fields."""


def actor_name(session: Session) -> str:
    """The user whose request this session serves; `system` in a job or on the command line."""
    actor = session.info.get("actor")
    return str(actor.name) if actor else "system"


def audit(session: Session, action: str, subject_id: int | None = None, detail: Message | str = "") -> None:
    """Record an action such as `speaker.delete`, in the transaction that carries it out.

    A `detail` that is no message is the subject's name.
    """
    detail = detail if isinstance(detail, Message) else verbatim(detail)
    event = AuditEvent(actor=actor_name(session), action=action, subject_id=subject_id, detail=detail)
    event.search_text = fold(" ".join(detail.texts()))
    session.add(event)


def audit_change(
    session: Session, action: str, subject_id: int | None, name: Message | str, before: Facts, after: Facts
) -> None:
    """Record an edit as `Ana: role “editor” → “viewer”`, unless it changed nothing."""
    changes = [
        Message("change", field=field, before=_quoted(before.get(field)), after=_quoted(value))
        for field, value in after.items()
        if value != before.get(field)
    ]
    if changes:
        audit(session, action, subject_id, Message("changes", name=name, changes=changes))


def _quoted(value: Value) -> Message:
    return Message("none") if value in (None, "") else Message("quoted", value=value)
