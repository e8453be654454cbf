"""Adds, changes and removes users. The owner is the administrator whom nobody can lock out."""

from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from app.core.audit import Facts, audit, audit_change
from app.core.database import lock, now
from app.core.errors import Conflict, Forbidden, Invalid
from app.core.records import fetch
from app.features.accounts.passwords import check_password, hash_password
from app.features.accounts.schemas import NewUser, PasswordChange, Preferences, UserChange
from app.web.credentials import BY_LINK
from app.web.roles import Actor
from app.web.tables import Credential, User
from celebvoices.base.messages import Message

RESET_WINDOW = timedelta(hours=1)


def name_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def find_user(session: Session, name: str) -> User | None:
    return session.scalar(select(User).filter_by(name_key=name_key(name)))


def owner(session: Session) -> User:
    """Made on first need, with no password: a link from the command line signs them in."""
    lock(session, "users")
    user = session.scalar(select(User).filter_by(is_owner=True))
    if user is None:
        user = User(name="owner", name_key="owner", role="admin", is_owner=True)
        session.add(user)
        session.flush()
    return user


def managed_user(session: Session, actor: Actor, user_id: int) -> User:
    user = fetch(session, User, user_id)
    if user.is_owner and user.id != actor.id:
        raise Forbidden("Only the owner can change the owner's account.")
    return user


def own_account(session: Session, actor: Actor) -> User:
    """The actor's account, to be changed; a token that was given less than their role must not regain it."""
    user = fetch(session, User, actor.id)
    if not actor.has(user.role):
        raise Forbidden("A token with a lesser role cannot change its user's account.")
    return user


def _rename(session: Session, user: User, name: str) -> None:
    if find_user(session, name) not in (None, user):
        raise Conflict(f"There is already a user named {name}.", field="name")
    user.name, user.name_key = name, name_key(name)


def _set_password(session: Session, actor: Actor, user: User, password: str) -> None:
    """Whoever knew the old password is signed out."""
    user.password_hash = hash_password(password)
    others = (Credential.kind != "token") & (Credential.id != actor.credential_id)
    session.execute(delete(Credential).filter_by(user_id=user.id).where(others))
    session.execute(update(Credential).filter_by(user_id=user.id, kind="session").values(name=""))
    audit(session, "user.password", user.id, user.name)


def create_user(session: Session, new: NewUser) -> User:
    user = User(role=new.role, password_hash=new.password and hash_password(new.password))
    _rename(session, user, new.name)
    session.add(user)
    session.flush()
    audit(session, "user.create", user.id, Message("user_with_role", name=user.name, role=user.role))
    return user


def _facts(user: User) -> Facts:
    return {"name": user.name, "role": user.role}


def change_user(session: Session, actor: Actor, user_id: int, change: UserChange) -> User:
    user = managed_user(session, actor, user_id)
    if change.role not in (None, user.role) and (user.is_owner or user.id == actor.id):
        raise Conflict("You cannot change your own role.", field="role")
    before = _facts(user)
    if change.password:
        _set_password(session, actor, user, change.password)
    _rename(session, user, change.name or user.name)
    user.role = change.role or user.role
    audit_change(session, "user.change", user.id, user.name, before, _facts(user))
    return user


def delete_user(session: Session, actor: Actor, user_id: int) -> None:
    user = managed_user(session, actor, user_id)
    if user.id == actor.id:
        raise Conflict("You cannot remove your own account.")
    session.delete(user)
    audit(session, "user.delete", user.id, user.name)


def needs_current_password(session: Session, actor: Actor) -> bool:
    """Whoever has just come in by a link may have forgotten theirs."""
    by_link = select(Credential.id).filter_by(id=actor.credential_id, kind="session", name=BY_LINK)
    just_in = session.scalar(by_link.where(Credential.created_at > now() - RESET_WINDOW))
    return fetch(session, User, actor.id).has_password and not just_in


def change_own_password(session: Session, actor: Actor, change: PasswordChange, address: str) -> None:
    user = own_account(session, actor)
    if needs_current_password(session, actor) and not check_password(
        session, user.name_key, change.current_password, user.password_hash, address
    ):
        raise Invalid("That is not your current password.", field="current_password")
    _set_password(session, actor, user, change.password)


def set_preferences(session: Session, actor: Actor, preferences: Preferences) -> User:
    user = own_account(session, actor)
    user.time_zone = preferences.time_zone.key if preferences.time_zone else None
    return user
