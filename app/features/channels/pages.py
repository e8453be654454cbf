from fastapi import APIRouter, Request, Response

from app.archive.channels.names import all_channels
from app.features.channels.service import described
from app.web.dependencies import SessionDep
from app.web.templating import render

router = APIRouter()


@router.get("/channels")
def channels_page(request: Request, session: SessionDep) -> Response:
    return render(request, "channels/list.html", channels=described(session, all_channels(session)))
