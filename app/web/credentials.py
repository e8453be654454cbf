"""Issues and recognises the secrets that stand for a user."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from app.core.database import now
from app.core.settings import get_settings
from app.web.roles import Actor, Role, lesser
from app.web.tables import Credential, CredentialKind, User

SESSION_LIFETIME = timedelta(days=30)
LIFETIMES: dict[CredentialKind, timedelta] = {"session": SESSION_LIFETIME, "link": timedelta(hours=24)}
BY_LINK = "by_link"
"""The name of a session that a link opened, until it has set a password."""


def session_cookie() -> str:
    """Cookies ignore ports, so the demo has its own name and leaves the real archive signed in."""
    return "celebvoices_demo" if get_settings().demo else "celebvoices_session"


def new_secret() -> str:
    return f"cv_{secrets.token_urlsafe(32)}"


def hash_secret(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(
    session: Session, user: User, kind: CredentialKind, name: str = "", role: Role = "admin"
) -> tuple[Credential, str]:
    """A new credential, and its secret, which cannot be had again."""
    secret = new_secret()
    expires_at = now() + LIFETIMES[kind] if kind in LIFETIMES else None
    credential = Credential(
        kind=kind, secret_hash=hash_secret(secret), user=user, name=name, role=role, expires_at=expires_at
    )
    session.add(credential)
    session.flush()
    return credential, secret


_ACTOR = (
    select(User.id, User.name, User.role, User.time_zone, Credential.id, Credential.role)
    .join_from(Credential, User)
    .where(Credential.kind == bindparam("kind"), Credential.secret_hash == bindparam("hash"))
    .where(Credential.expires_at.is_(None) | (Credential.expires_at > bindparam("now")))
)


def find_actor(session: Session, kind: CredentialKind, secret: str) -> Actor | None:
    """Whom a secret stands for. Every request asks, so no record is built."""
    asked = {"kind": kind, "hash": hash_secret(secret), "now": now()}
    if (row := session.connection().execute(_ACTOR, asked).first()) is None:
        return None
    user_id, name, role, time_zone, credential_id, most = row
    return Actor(user_id, name, lesser(role, most), time_zone, credential_id)
