"""API tokens. Each is its user's, and can do no more than they can."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from app.core.audit import audit
from app.core.errors import Forbidden, NotFound
from app.features.accounts.schemas import CreatedToken, NewToken, TokenOut
from app.features.accounts.users import own_account
from app.web import credentials
from app.web.roles import Actor, Role
from app.web.tables import Credential, User
from celebvoices.base.messages import Message


def visible_tokens(actor: Actor) -> Select[Credential]:
    """An administrator sees everybody's."""
    tokens = select(Credential).filter_by(kind="token")
    return tokens if actor.is_admin else tokens.filter_by(user_id=actor.id)


def create_token(session: Session, user: User, name: str, role: Role) -> tuple[Credential, str]:
    token, secret = credentials.issue(session, user, "token", name, role)
    audit(session, "token.create", token.id, Message("token_for", name=name, role=role, user=user.name))
    return token, secret


def create_own_token(session: Session, actor: Actor, new: NewToken) -> CreatedToken:
    role = new.role or actor.role
    if not actor.has(role):
        raise Forbidden("A token cannot have a greater role than yours.", field="role")
    token, secret = create_token(session, own_account(session, actor), new.name, role)
    return CreatedToken(**dict(TokenOut.model_validate(token)), token=secret)


def revoke_token(session: Session, actor: Actor, token_id: int) -> None:
    token = session.scalar(visible_tokens(actor).where(Credential.id == token_id))
    if token is None:
        raise NotFound(f"There is no token {token_id}.")
    if token.id != actor.credential_id:
        own_account(session, actor)
    session.delete(token)
    audit(session, "token.revoke", token.id, Message("token_of", name=token.name, user=token.user.name))
