from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from app.web.access import public
from app.web.dependencies import SessionDep
from app.web.templating import render
lazy from app.features.operations.metrics import export_metrics

router = APIRouter()


@router.get("/healthz")
@public
def health(session: SessionDep) -> dict[str, str]:
    session.execute(select(1))
    return {"status": "ok"}


@router.get("/metrics")
def metrics(session: SessionDep) -> Response:
    return Response(export_metrics(session), media_type="text/plain; version=0.0.4")


@router.get("/docs")
def api_docs(request: Request) -> Response:
    return render(request, "operations/api_docs.html")
