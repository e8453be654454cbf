"""The one place where a failure becomes a response: JSON for programs, a page for people."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from sqlalchemy.exc import DataError, IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm.exc import StaleDataError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.core.disk import DISK_FULL, is_disk_full
from app.core.errors import AppError, Conflict, DiskFull, Invalid
from app.core.schemas import ErrorBody, FieldProblem, Problem
from app.web.templating import redirect, render
from celebvoices.base.errors import CelebvoicesError, ModelMismatch, NetworkMissing

log = logging.getLogger(__name__)
LOCATIONS = ("body", "query", "path", "header")


def _as_app_error(error: Exception) -> Exception:
    if is_disk_full(error):
        return DiskFull(DISK_FULL)
    if isinstance(error, NetworkMissing | ModelMismatch):
        return Conflict(str(error))
    if isinstance(error, CelebvoicesError) and not isinstance(error, AppError):
        return Invalid(str(error))
    if isinstance(error, IntegrityError | StaleDataError):
        return Conflict("Somebody changed or deleted this at the same moment. Reload and try again.")
    if isinstance(error, DataError | OverflowError) or isinstance(error.__cause__, OverflowError):
        return Invalid("A number, date or text in the request is out of range.")
    if isinstance(error, ClientDisconnect):
        return AppError("The connection broke before the request was complete.")
    return error


def _describe(error: Exception) -> tuple[int, Problem, Mapping[str, str] | None]:
    error = _as_app_error(error)
    if isinstance(error, AppError):
        fields = [FieldProblem(field=error.field, message=str(error))] if error.field else []
        return error.status, Problem(code=error.code, message=str(error), fields=fields), error.headers
    if isinstance(error, RequestValidationError | ValidationError):
        fields = [
            FieldProblem(
                field=".".join(str(part) for part in each["loc"] if part not in LOCATIONS) or "body",
                message=each["msg"].removeprefix("Value error, "),
            )
            for each in error.errors()[:20]
        ]
        message = "; ".join(f"{each.field}: {each.message}".removeprefix("body: ") for each in fields)
        return 422, Problem(code=Invalid.code, message=message, fields=fields), None
    if isinstance(error, HTTPException):
        code = HTTPStatus(error.status_code).name.lower()
        return error.status_code, Problem(code=code, message=error.detail), error.headers
    if isinstance(error, OperationalError | PoolTimeout):
        message = "The database is busy or cannot be reached. Try again shortly."
        return 503, Problem(code="unavailable", message=message), None
    message = "Something went wrong on the server. Its log has the details."
    return 500, Problem(code="internal", message=message), {"Connection": "close"}


def error_response(request: Request, error: Exception) -> Response:
    status, problem, headers = _describe(error)
    path = request.scope["path"]
    wants_page = "text/html" in request.headers.get("accept", "") and not path.startswith("/api/")
    # A form is left where it is, with what was typed.
    from_htmx = "hx-request" in request.headers and request.method == "GET"
    if status == 401 and (wants_page or from_htmx):
        here = f"{request.url.path}?{request.url.query}".rstrip("?")
        returns = request.method == "GET" and not from_htmx and here != "/"
        return redirect(request, f"/login?{urlencode({'next': here})}" if returns else "/login")
    if wants_page:
        page = render(request, "error.html", status, status=status, message=problem.message)
        page.headers.update(headers or {})
        return page
    return JSONResponse(ErrorBody(error=problem).model_dump(), status, headers)


def _logged_response(request: Request, error: Exception) -> Response:
    log.error("A %s request failed: %s", request.method, getattr(error, "orig", error))
    return error_response(request, error)


def handle_errors(app: FastAPI) -> None:
    """Expected failures are answered quietly; any other is answered too, and then logged."""
    expected = (
        *(CelebvoicesError, HTTPException, RequestValidationError, ValidationError, ClientDisconnect),
        *(IntegrityError, StaleDataError, DataError, OverflowError),
    )
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, error_response)
    for outage in (OperationalError, PoolTimeout, OSError):
        app.add_exception_handler(outage, _logged_response)
