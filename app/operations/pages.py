from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from app.access import public
from app.dependencies import SessionDep
from app.templating import render

router = APIRouter()


@router.get("/healthz")
@public
def health(session: SessionDep) -> dict[str, str]:
    session.execute(select(1))
    return {"status": "ok"}


@router.get("/docs")
def api_docs(request: Request) -> Response:
    return render(request, "operations/api_docs.html")
