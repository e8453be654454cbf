"""Opens and closes browser sessions, by password or by a single-use link."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.core.audit import audit
from app.core.database import lock, now
from app.core.settings import get_settings
from app.features.accounts.passwords import check_password
from app.features.accounts.users import find_user, name_key
from app.web import credentials
from app.web.roles import Actor
from app.web.tables import Credential, User
from celebvoices.base.messages import Message


def create_link(session: Session, user: User) -> str:
    _, secret = credentials.issue(session, user, "link")
    audit(session, "user.link", user.id, user.name)
    return f"{get_settings().base_url}/login/{secret}"


def _open_session(session: Session, user: User, how: Message, address: str) -> str:
    session.execute(delete(Credential).where(Credential.expires_at < now()))
    credential, secret = credentials.issue(session, user, "session", how.code)
    session.info["actor"] = Actor(user.id, user.name, user.role, user.time_zone, credential.id)
    audit(session, "user.sign_in", user.id, Message("from_address", who=how, address=address))
    return secret


def with_password(session: Session, name: str, password: str, address: str) -> str | None:
    """The new session's secret, or None when the name or the password is wrong."""
    user = None if "\0" in name else find_user(session, name)
    if (
        check_password(session, name_key(name), password, user.password_hash if user else None, address)
        and user
    ):
        return _open_session(session, user, Message("by_password"), address)
    if user:
        audit(
            session, "user.sign_in_refused", user.id, Message("from_address", who=user.name, address=address)
        )
    return None


def with_link(session: Session, secret: str, address: str) -> str | None:
    """The new session's secret, or None when the link is unknown, used or expired."""
    lock(session, "sign in")
    actor = credentials.find_actor(session, "link", secret)
    if actor is None:
        return None
    session.execute(delete(Credential).filter_by(id=actor.credential_id))
    return _open_session(session, session.get_one(User, actor.id), Message("by_link"), address)


def sign_out(session: Session, actor: Actor) -> None:
    session.execute(delete(Credential).filter_by(id=actor.credential_id, kind="session"))
