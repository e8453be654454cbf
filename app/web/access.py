"""Decides who may reach a route, before any of the request's body is read.

Unless a route is marked, reading needs a viewer and writing an editor. Marks go under the route's decorator.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from re import Pattern
from typing import Any, Literal
from urllib.parse import urlsplit

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.core.database import transaction
from app.core.errors import AppError, Forbidden, Invalid, NotSignedIn, TooLarge
from app.core.settings import get_settings
from app.web import credentials
from app.web.error_responses import error_response
from app.web.roles import ROLE_TITLES, Actor, Role

Access = Role | Literal["public"]
READS = ("GET", "HEAD", "OPTIONS")
MAX_BODY_BYTES = 25 * 2**20
MAX_PUBLIC_BODY_BYTES = 2**16


def _mark[Endpoint: Callable[..., Any]](**marks: object) -> Callable[[Endpoint], Endpoint]:
    def mark(endpoint: Endpoint) -> Endpoint:
        vars(endpoint).update(marks)
        return endpoint

    return mark


public = _mark(access="public")
"""Needs no sign-in: the route checks a secret of its own, or shows nothing private."""
any_user = _mark(access="viewer")
editor_only = _mark(access="editor")
admin_only = _mark(access="admin")
large_body = _mark(large_body=True)
"""Lifts the limit on the body's size, for a route that streams it and has a limit of its own."""


def access_of(endpoint: object, method: str) -> Access:
    access: Access = getattr(endpoint, "access", "viewer" if method in READS else "editor")
    return access


@dataclass(frozen=True)
class Rule:
    pattern: Pattern[str]
    methods: set[str]
    endpoint: object


def _identify(request: Request) -> Actor | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    bearer = scheme.lower() == "bearer"
    secret = token.strip() if bearer else request.cookies.get(credentials.session_cookie())
    if not secret:
        return None
    with transaction() as session:
        return credentials.find_actor(session, "token" if bearer else "session", secret)


def _is_cross_site(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    own = (request.headers.get("host"), urlsplit(get_settings().base_url).netloc)
    return origin is not None and origin.partition("://")[2] not in own


def _limited(request: Request, limit: int) -> Receive:
    message = f"The request is larger than this route takes ({limit // 1024:,} KB)."
    if int(request.headers.get("content-length", 0)) > limit:
        raise TooLarge(message)
    received = 0

    async def receive() -> Message:
        nonlocal received
        part = await request.receive()
        received += len(part.get("body", b""))
        if received > limit:
            # FastAPI reports any other exception from here as a parsing error.
            raise HTTPException(413, message)
        return part

    return receive


class AccessCheck:
    """The middleware that applies the marks."""

    def __init__(self, app: ASGIApp, rules: Iterable[Rule]) -> None:
        self.app = app
        self.rules = list(rules)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith("/static/"):
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        try:
            receive = await self._admit(request)
        except AppError as error:
            response = await run_in_threadpool(error_response, request, error)
            return await response(scope, receive, send)
        return await self.app(scope, receive, send)

    def _endpoint(self, method: str, path: str) -> object:
        """The route that will answer; as in the router, a GET route answers HEAD when no other does."""
        for wanted in (method, "GET") if method == "HEAD" else (method,):
            for rule in self.rules:
                if wanted in rule.methods and rule.pattern.match(path):
                    return rule.endpoint
        return None

    async def _admit(self, request: Request) -> Receive:
        endpoint = self._endpoint(request.method, request.scope["path"])
        access = access_of(endpoint, request.method) if endpoint else "viewer"
        user = request.state.user = await run_in_threadpool(_identify, request)
        if request.method not in READS and _is_cross_site(request):
            raise Forbidden("This request came from another site, and was refused.")
        if access != "public":
            if user is None:
                message = "Sign in, or send a valid token as `Authorization: Bearer TOKEN`."
                raise NotSignedIn(message, headers={"WWW-Authenticate": "Bearer"})
            if not user.has(access):
                raise Forbidden(f"This needs the {ROLE_TITLES[access]} role. Ask an administrator.")
        if "\0" in request.scope["path"] or b"%00" in request.scope["query_string"]:
            raise Invalid("An address cannot hold a NUL character.")
        if getattr(endpoint, "large_body", False):
            return request.receive
        return _limited(request, MAX_BODY_BYTES if user else MAX_PUBLIC_BODY_BYTES)
