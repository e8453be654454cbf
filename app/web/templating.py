"""Renders pages, with what every page knows: the user, their time zone and the last message."""

from functools import cache
from typing import Any, Literal
from urllib.parse import quote, unquote
from zoneinfo import ZoneInfo

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader
from pydantic import TypeAdapter, ValidationError

from app.core.database import now
from app.core.resources import resource_folder
from app.core.settings import get_settings
from app.web.filters import FILTERS
from app.web.site import Site

STATIC = resource_folder("static")
FLASH_COOKIE = "celebvoices_flash"
ZONE_COOKIE = "tz"
_ZONE = TypeAdapter(ZoneInfo)


def time_zone(request: Request) -> ZoneInfo:
    """The zone that the user chose, or else their browser's, or else the installation's."""
    user = getattr(request.state, "user", None)
    name = (user and user.time_zone) or unquote(request.cookies.get(ZONE_COOKIE, ""))
    try:
        return _ZONE.validate_python(name) if name else get_settings().time_zone
    except ValidationError, OSError:
        return get_settings().time_zone


def static_url(name: str) -> str:
    """The address changes with the file, so a browser may keep it for good."""
    return f"/static/{name}?v={int((STATIC / name).stat().st_mtime):x}"


@cache
def environment() -> Environment:
    loader = FileSystemLoader(resource_folder("templates"))
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.filters.update(FILTERS)
    templates.globals.update(static=static_url, now=now, site=Site())
    return templates


def render(request: Request, template: str, status_code: int = 200, /, **values: Any) -> HTMLResponse:
    # The banners need a connection too, and pages that each held two could starve the pool.
    if session := getattr(request.state, "session", None):
        session.commit()
    flash = "" if "hx-request" in request.headers else unquote(request.cookies.get(FLASH_COOKIE, ""))
    shared = {
        "request": request,
        "user": getattr(request.state, "user", None),
        "zone": time_zone(request),
        "flashes": [flash.partition(":")[::2]] if flash else [],
    }
    response = HTMLResponse(environment().get_template(template).render(shared | values), status_code)
    if flash:
        response.delete_cookie(FLASH_COOKIE)
    return response


def redirect(
    request: Request, url: str, flash: str = "", kind: Literal["success", "error", "info"] = "success"
) -> Response:
    """Send the browser on, from a form or from htmx, with a message for the page it reaches."""
    response: Response = RedirectResponse(url, 303)
    if "hx-request" in request.headers:
        response = Response(headers={"HX-Redirect": response.headers["location"]})
    if flash:
        response.set_cookie(
            FLASH_COOKIE, quote(f"{kind}:{flash[:300]}"), max_age=60, httponly=True, samesite="lax"
        )
    return response
