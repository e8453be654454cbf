"""Parties and other groups, and who was in which on what days."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from app.archive.speakers.schemas import MembershipIn
from app.archive.tables.speakers import Group, Membership, Speaker
from app.core.audit import audit
from app.core.database import lock
from app.core.errors import Conflict, Invalid
from app.core.records import fetch, fold, identity
from celebvoices.base.messages import Message


def list_groups(session: Session) -> Sequence[Group]:
    """Those that have, or had, a member."""
    peopled = exists().where(Membership.group_id == Group.id)
    return session.scalars(select(Group).where(peopled).order_by(Group.search_name)).all()


def _find(session: Session, name: str) -> Group | None:
    lock(session, "groups")
    alike = session.scalars(select(Group).filter_by(search_name=fold(name)))
    return next((group for group in alike if identity(group.name) == identity(name)), None)


def rename_group(session: Session, group_id: int, name: str) -> Group:
    group = fetch(session, Group, group_id)
    if _find(session, name) not in (None, group):
        raise Conflict(f"There is already a group called {name}.", field="name")
    audit(session, "group.rename", group.id, Message("from_to", before=group.name, after=name))
    group.name, group.search_name = name, fold(name)
    return group


def days(spell: Membership | MembershipIn) -> tuple[date, date]:
    return spell.first_day or date.min, spell.last_day or date.max


def set_memberships(session: Session, speaker: Speaker, spells: Sequence[MembershipIn]) -> None:
    """A speaker is in one group at a time, so that the groups' speaking times add up to the whole."""
    spells = sorted(spells, key=days)
    for spell in spells:
        if days(spell)[0] > days(spell)[1]:
            raise Invalid(f"The time in {spell.group} ends before it begins.", field="memberships")
    for earlier, later in pairwise(spells):
        if days(earlier)[1] >= days(later)[0]:
            raise Invalid(
                f"The times in {earlier.group} and {later.group} overlap. End one before the other begins.",
                field="memberships",
            )
    memberships = []
    for spell in spells:
        group = _find(session, spell.group) or Group(name=spell.group, search_name=fold(spell.group))
        session.add(group)
        memberships.append(Membership(group=group, first_day=spell.first_day, last_day=spell.last_day))
    speaker.memberships = memberships
