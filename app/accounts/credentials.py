"""Issues and recognises the secrets that stand for a user."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from app.accounts.models import Credential, CredentialKind, User
from app.accounts.roles import Actor, Role, lesser
from app.database import now
from app.settings import get_settings

SESSION_LIFETIME = timedelta(days=30)
LIFETIMES: dict[CredentialKind, timedelta] = {"session": SESSION_LIFETIME, "link": timedelta(hours=24)}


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


def find(session: Session, kind: CredentialKind, secret: str) -> Credential | None:
    valid = or_(Credential.expires_at.is_(None), Credential.expires_at > now())
    return session.scalar(
        select(Credential).filter_by(kind=kind, secret_hash=hash_secret(secret)).where(valid)
    )


def actor_of(credential: Credential) -> Actor:
    user = credential.user
    return Actor(user.id, user.name, lesser(user.role, credential.role), user.time_zone, credential.id)
