"""Assembles the web application from the features' routers."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

import anyio.to_thread
from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.routing import iter_route_contexts
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.core.parts import load_tables, part_modules
from app.core.schemas import ErrorBody
from app.web.access import AccessCheck, Rule
from app.web.error_responses import handle_errors
from app.web.templating import STATIC

API = "/api/v1"
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
NEVER_STORED = ("text/html", "application/json")
"""Back shows a stored page without asking the server, even after signing out."""


class Application(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """Add the security headers outside everything else, so that a server error has them too."""
        stack = super().build_middleware_stack()

        async def secured(scope: Scope, receive: Receive, send: Send) -> None:
            async def send_secured(message: Message) -> None:
                if message["type"] == "http.response.start":
                    headers = MutableHeaders(scope=message)
                    if scope["path"].startswith("/static/") and scope["query_string"].startswith(b"v="):
                        headers["Cache-Control"] = "public, max-age=31536000, immutable"
                    if headers.get("content-type", "").startswith(NEVER_STORED):
                        headers.setdefault("Cache-Control", "no-store")
                    for name, value in SECURITY_HEADERS.items():
                        headers.setdefault(name, value)
                await send(message)

            await stack(scope, receive, send_secured)

        return secured

    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
        return schema


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # With too few threads, requests that wait for a lock would leave none to the request that holds it.
    anyio.to_thread.current_default_thread_limiter().total_tokens = 1000
    yield


def _routers() -> Iterator[tuple[str, APIRouter]]:
    for name, prefix in (("api", API), ("pages", "")):
        for module in part_modules(name):
            yield prefix, module.router


def route_table() -> Iterator[tuple[str, set[str], object]]:
    """The path, methods and function of every route, in the order in which they are tried."""
    for prefix, router in _routers():
        for route in iter_route_contexts(router.routes):
            yield f"{prefix}{route.path}", route.methods or set(), route.endpoint


def create_app() -> FastAPI:
    app = Application(
        title="Celebrity Voices",
        version=version("celebvoices"),
        description="Send `Authorization: Bearer TOKEN`. `celebvoices token create NAME` makes a token.",
        openapi_tags=[{"name": name} for name in ("Speakers", "Shows", "Segments", "Reviews", "Reports")],
        lifespan=_lifespan,
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    load_tables()
    refusal = {"model": ErrorBody, "description": "The request was refused; `error.message` says why."}
    for prefix, router in _routers():
        app.include_router(router, prefix=prefix, include_in_schema=bool(prefix), responses={"4XX": refusal})
    app.mount("/static", StaticFiles(directory=STATIC), name="static")
    rules = [Rule(compile_path(path)[0], methods, endpoint) for path, methods, endpoint in route_table()]
    app.add_middleware(AccessCheck, rules=rules)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    handle_errors(app)
    return app
