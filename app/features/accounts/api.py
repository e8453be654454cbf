from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import select

from app.core.paging import Page, paginate
from app.core.records import fetch
from app.core.schemas import Id
from app.core.tables import AuditEvent
from app.features.accounts import audit_log, sign_in, tokens, users
from app.features.accounts.schemas import (
    AuditEventOut,
    AuditFilter,
    CreatedToken,
    NewToken,
    NewUser,
    PasswordChange,
    Preferences,
    SignInLink,
    TokenOut,
    UserChange,
    UserOut,
)
from app.web.access import admin_only, any_user
from app.web.dependencies import AddressDep, PagingDep, SessionDep, UserDep, ZoneDep
from app.web.tables import Credential, User

router = APIRouter(tags=["Accounts"])


@router.get("/me")
def read_own_account(session: SessionDep, actor: UserDep) -> UserOut:
    """`role` is what this token or session may do."""
    return UserOut.model_validate(fetch(session, User, actor.id)).model_copy(update={"role": actor.role})


@router.put("/me/preferences")
@any_user
def set_preferences(session: SessionDep, actor: UserDep, preferences: Preferences) -> UserOut:
    return UserOut.model_validate(users.set_preferences(session, actor, preferences))


@router.put("/me/password", status_code=204)
@any_user
def change_password(session: SessionDep, actor: UserDep, address: AddressDep, change: PasswordChange) -> None:
    users.change_own_password(session, actor, change, address)


@router.get("/tokens")
def list_tokens(session: SessionDep, actor: UserDep, paging: PagingDep) -> Page[TokenOut]:
    """Your tokens; for an administrator, everybody's."""
    return paginate(session, tokens.visible_tokens(actor), paging, Credential.id).map(TokenOut.model_validate)


@router.post("/tokens", status_code=201)
@any_user
def create_token(session: SessionDep, actor: UserDep, new: NewToken) -> CreatedToken:
    return tokens.create_own_token(session, actor, new)


@router.delete("/tokens/{token_id}", status_code=204)
@any_user
def revoke_token(session: SessionDep, actor: UserDep, token_id: Id) -> None:
    tokens.revoke_token(session, actor, token_id)


@router.get("/users")
@admin_only
def list_users(session: SessionDep, paging: PagingDep) -> Page[UserOut]:
    return paginate(session, select(User), paging, User.name_key).map(UserOut.model_validate)


@router.post("/users", status_code=201)
@admin_only
def create_user(session: SessionDep, new: NewUser) -> UserOut:
    return UserOut.model_validate(users.create_user(session, new))


@router.get("/users/{user_id}")
@admin_only
def read_user(session: SessionDep, user_id: Id) -> UserOut:
    return UserOut.model_validate(fetch(session, User, user_id))


@router.patch("/users/{user_id}")
@admin_only
def change_user(session: SessionDep, actor: UserDep, user_id: Id, change: UserChange) -> UserOut:
    return UserOut.model_validate(users.change_user(session, actor, user_id, change))


@router.delete("/users/{user_id}", status_code=204)
@admin_only
def delete_user(session: SessionDep, actor: UserDep, user_id: Id) -> None:
    """Their sessions and tokens stop working. Their reviews stay."""
    users.delete_user(session, actor, user_id)


@router.post("/users/{user_id}/sign-in-link", status_code=201)
@admin_only
def create_sign_in_link(session: SessionDep, actor: UserDep, user_id: Id) -> SignInLink:
    """A link that signs the user in once, within 24 hours, and lets them choose a new password."""
    return SignInLink(url=sign_in.create_link(session, users.managed_user(session, actor, user_id)))


@router.get("/audit")
@admin_only
def list_audit_events(
    session: SessionDep, paging: PagingDep, zone: ZoneDep, wanted: Annotated[AuditFilter, Query()]
) -> Page[AuditEventOut]:
    """Who changed what, the latest first."""
    events = paginate(session, audit_log.events(wanted, zone), paging, AuditEvent.id, descending=True)
    return events.map(AuditEventOut.model_validate)
