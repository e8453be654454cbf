"""Searching the audit log."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from app.core.records import has_words
from app.core.tables import AuditEvent
from app.features.accounts.schemas import AuditFilter


def events(wanted: AuditFilter, zone: ZoneInfo) -> Select[AuditEvent]:
    query = select(AuditEvent).filter_by(
        **wanted.model_dump(include={"actor", "subject_id"}, exclude_none=True)
    )
    if action := wanted.action:
        of_subject = AuditEvent.action.startswith(f"{action}.", autoescape=True)
        query = query.where((AuditEvent.action == action) | of_subject)
    if wanted.q:
        query = query.where(has_words(AuditEvent.search_text, wanted.q))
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
