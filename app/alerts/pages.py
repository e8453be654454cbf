from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.access import admin_only
from app.alerts import deliveries, service
from app.alerts.models import Destination
from app.alerts.schemas import DeliveryOut, DestinationChange, DestinationIn
from app.dependencies import SessionDep
from app.errors import Invalid
from app.paging import Paging, PagingDep
from app.records import fetch
from app.schemas import Id
from app.settings import get_settings
from app.speakers.models import Speaker
from app.templating import redirect, render

router = APIRouter(prefix="/alerts")


def _speaker_names(session: Session) -> dict[int, str]:
    return dict(session.execute(select(Speaker.id, Speaker.name).order_by(Speaker.search_name)).all())


def _overview(request: Request, session: Session, paging: Paging, **values: object) -> Response:
    return render(
        request,
        "alerts/overview.html",
        destinations={each.id: each for each in service.listing(session, Paging(limit=1000)).items},
        log=deliveries.log(session, paging).map(DeliveryOut.model_validate),
        speakers=_speaker_names(session),
        max_age_hours=get_settings().alert_max_age_hours,
        **values,
    )


@router.get("")
@admin_only
def alerts_page(request: Request, session: SessionDep, paging: PagingDep) -> Response:
    return _overview(request, session, paging)


@router.get("/new")
@admin_only
def new_destination(request: Request, session: SessionDep) -> Response:
    return render(request, "alerts/form.html", speakers=_speaker_names(session))


@router.post("")
@admin_only
def add_destination(
    request: Request, session: SessionDep, paging: PagingDep, wanted: Annotated[DestinationIn, Form()]
) -> Response:
    try:
        destination = service.create(session, wanted)
    except Invalid as error:
        return render(
            request, "alerts/form.html", 422, speakers=_speaker_names(session), typed=wanted, problem=error
        )
    if destination.secret:
        return _overview(request, session, paging, secret=destination.secret)
    return redirect(request, "/alerts", "Added. Send it a test to be sure.")


@router.get("/destinations/{destination_id}")
@admin_only
def destination_page(request: Request, session: SessionDep, destination_id: Id) -> Response:
    destination = fetch(session, Destination, destination_id)
    return render(request, "alerts/form.html", speakers=_speaker_names(session), destination=destination)


@router.post("/destinations/{destination_id}")
@admin_only
def change_destination(
    request: Request, session: SessionDep, destination_id: Id, wanted: Annotated[DestinationChange, Form()]
) -> Response:
    # A form leaves out the boxes that are not ticked.
    whole = DestinationChange(name=wanted.name, enabled=bool(wanted.enabled), speaker_ids=wanted.speaker_ids)
    service.change(session, fetch(session, Destination, destination_id), whole)
    return redirect(request, "/alerts", "Saved.")
