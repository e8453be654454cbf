import re
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from fastapi import APIRouter, Form, Query, Request, Response
from sqlalchemy.orm import Session

from app.core.errors import Gone, TooManyAttempts
from app.core.records import fetch
from app.core.schemas import Id
from app.core.settings import get_settings
from app.features.accounts import api, audit_log, sign_in, tokens, users
from app.features.accounts.schemas import (
    MIN_PASSWORD_LENGTH,
    AuditFilter,
    CreatedToken,
    NewToken,
    NewUser,
    PasswordChange,
    Preferences,
    SignIn,
    UserChange,
)
from app.web.access import admin_only, any_user, public
from app.web.credentials import SESSION_LIFETIME, find_actor, session_cookie
from app.web.dependencies import AddressDep, PagingDep, SessionDep, UserDep, ZoneDep
from app.web.roles import ROLE_TITLES, Actor
from app.web.tables import Credential, User
from app.web.templating import redirect, render

router = APIRouter()
FORM_RULES = {"roles": ROLE_TITLES, "min_password_length": MIN_PASSWORD_LENGTH}


@cache
def _zone_names() -> list[str]:
    return ["UTC", *sorted(name for name in available_timezones() if "/" in name and "Etc/" not in name)]


def _enter(request: Request, secret: str, url: str = "/") -> Response:
    on_this_site = re.fullmatch(r"/(?![/\\])[!-~]*", url)
    response = redirect(request, url if on_this_site else "/")
    secure = request.url.scheme == "https" or get_settings().public_url.startswith("https:")
    lifetime = int(SESSION_LIFETIME.total_seconds())
    response.set_cookie(session_cookie(), secret, lifetime, secure=secure, httponly=True, samesite="lax")
    return response


@router.get("/login")
@public
def sign_in_page(request: Request, next: str = "/") -> Response:
    return render(request, "accounts/sign_in.html", form=SignIn(next=next))


@router.post("/login")
@public
def sign_in_with_password(
    request: Request, session: SessionDep, address: AddressDep, form: Annotated[SignIn, Form()]
) -> Response:
    try:
        secret = sign_in.with_password(session, form.name, form.password, address)
    except TooManyAttempts as error:
        page = render(request, "accounts/sign_in.html", error.status, form=form, refused=str(error))
        page.headers.update(error.headers or {})
        return page
    if secret:
        return _enter(request, secret, form.next)
    refused = "That name and password do not match."
    return render(request, "accounts/sign_in.html", 401, form=form, refused=refused)


def _spent_link(request: Request) -> Response:
    if request.state.user:
        return redirect(request, "/", "That link was used already, or has expired.", "info")
    raise Gone("This link was used already, or has expired. `celebvoices login` prints the owner a new one.")


@router.get("/login/{link}")
@public
def link_page(request: Request, session: SessionDep, link: str) -> Response:
    """Mail scanners and chat previews open links, so only the page's button spends this one."""
    if invited := find_actor(session, "link", link):
        return render(request, "accounts/welcome.html", invited=invited)
    return _spent_link(request)


@router.post("/login/{link}")
@public
def sign_in_with_link(
    request: Request, session: SessionDep, address: AddressDep, link: str, next: str = "/"
) -> Response:
    if secret := sign_in.with_link(session, link, address):
        return _enter(request, secret, next)
    return _spent_link(request)


@router.post("/sign-out")
@any_user
def sign_out(request: Request, session: SessionDep, actor: UserDep) -> Response:
    sign_in.sign_out(session, actor)
    response = redirect(request, "/login", "You are signed out.")
    response.delete_cookie(session_cookie())
    return response


def _account_page(
    request: Request, session: Session, actor: Actor, created: CreatedToken | None = None
) -> Response:
    return render(
        request,
        "accounts/account.html",
        account=fetch(session, User, actor.id),
        tokens=session.scalars(tokens.visible_tokens(actor).order_by(Credential.id.desc())).all(),
        created=created,
        needs_current_password=users.needs_current_password(session, actor),
        zones=[(name, name.replace("_", " ")) for name in _zone_names()],
        token_roles=[(role, title) for role, title in ROLE_TITLES.items() if actor.has(role)],
        **FORM_RULES,
    )


@router.get("/account")
def account_page(request: Request, session: SessionDep, actor: UserDep) -> Response:
    return _account_page(request, session, actor)


@router.post("/account/preferences")
@any_user
def set_preferences(
    request: Request, session: SessionDep, actor: UserDep, form: Annotated[Preferences, Form()]
) -> Response:
    users.set_preferences(session, actor, form)
    return redirect(request, "/account", "Your time zone is saved.")


@router.post("/account/password")
@any_user
def change_password(
    request: Request,
    session: SessionDep,
    actor: UserDep,
    address: AddressDep,
    form: Annotated[PasswordChange, Form()],
) -> Response:
    users.change_own_password(session, actor, form, address)
    return redirect(request, "/account", "Your password is set, and your other sessions are signed out.")


@router.post("/account/tokens")
@any_user
def create_token(
    request: Request, session: SessionDep, actor: UserDep, form: Annotated[NewToken, Form()]
) -> Response:
    return _account_page(request, session, actor, tokens.create_own_token(session, actor, form))


@router.post("/account/tokens/{token_id}/revoke")
@any_user
def revoke_token(request: Request, session: SessionDep, actor: UserDep, token_id: Id) -> Response:
    tokens.revoke_token(session, actor, token_id)
    return redirect(request, "/account", "The token is revoked.")


@router.get("/users")
@admin_only
def users_page(request: Request, session: SessionDep, paging: PagingDep) -> Response:
    return render(request, "accounts/users.html", page=api.list_users(session, paging), **FORM_RULES)


@router.post("/users")
@admin_only
def create_user(
    request: Request, session: SessionDep, actor: UserDep, form: Annotated[NewUser, Form()]
) -> Response:
    user = users.create_user(session, form)
    if user.has_password:
        return redirect(request, "/users", f"{user.name} can now sign in.")
    return create_sign_in_link(request, session, actor, user.id)


@router.post("/users/{user_id}")
@admin_only
def change_user(
    request: Request, session: SessionDep, actor: UserDep, user_id: Id, form: Annotated[UserChange, Form()]
) -> Response:
    user = users.change_user(session, actor, user_id, form)
    return redirect(request, "/users", f"{user.name} is saved.")


@router.post("/users/{user_id}/delete")
@admin_only
def delete_user(request: Request, session: SessionDep, actor: UserDep, user_id: Id) -> Response:
    users.delete_user(session, actor, user_id)
    return redirect(request, "/users", "The user is removed.")


@router.post("/users/{user_id}/sign-in-link")
@admin_only
def create_sign_in_link(request: Request, session: SessionDep, actor: UserDep, user_id: Id) -> Response:
    user = users.managed_user(session, actor, user_id)
    return render(request, "accounts/link.html", account=user, link=sign_in.create_link(session, user))


@router.get("/audit")
@admin_only
def audit_page(
    request: Request,
    session: SessionDep,
    paging: PagingDep,
    zone: ZoneDep,
    wanted: Annotated[AuditFilter, Query()],
) -> Response:
    actors, actions = audit_log.filter_choices(session)
    page = api.list_audit_events(session, paging, zone, wanted)
    return render(request, "accounts/audit.html", page=page, wanted=wanted, actors=actors, actions=actions)
