"""The record of who changed what."""

from collections.abc import Mapping
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from app.accounts.models import AuditEvent
from app.accounts.schemas import AuditFilter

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


def events(wanted: AuditFilter, zone: ZoneInfo) -> Select[AuditEvent]:
    query = select(AuditEvent).filter_by(
        **wanted.model_dump(include={"actor", "subject_id"}, exclude_none=True)
    )
    if action := wanted.action:
        of_subject = AuditEvent.action.startswith(f"{action}.", autoescape=True)
        query = query.where((AuditEvent.action == action) | of_subject)
    if wanted.q:
        query = query.where(AuditEvent.detail.icontains(wanted.q, autoescape=True))
    if wanted.first_day:
        query = query.where(AuditEvent.at >= datetime.combine(wanted.first_day, time(), zone))
    if wanted.last_day:
        query = query.where(
            AuditEvent.at < datetime.combine(wanted.last_day + timedelta(days=1), time(), zone)
        )
    return query


def filter_choices(session: Session) -> tuple[list[str], list[str]]:
    """The actors in the log, and its actions, each group of them after its subject: `user`, `user.create`."""
    actions = set(session.scalars(select(AuditEvent.action).distinct()))
    subjects = {action.partition(".")[0] for action in actions}
    return sorted(session.scalars(select(AuditEvent.actor).distinct())), sorted(actions | subjects)
