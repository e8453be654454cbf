from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from app.core.errors import Invalid
from app.core.paging import Paging
from app.core.records import fetch
from app.core.schemas import Id
from app.core.settings import get_settings
from app.features.alerts import deliveries, service
from app.features.alerts.schemas import DeliveryOut, DestinationForm, DestinationIn, SavedDestination
from app.features.alerts.tables import Destination
from app.web.access import admin_only
from app.web.dependencies import PagingDep, SessionDep
from app.web.templating import redirect, render

router = APIRouter(prefix="/alerts")


def _overview(request: Request, session: Session, paging: Paging, **values: object) -> Response:
    return render(
        request,
        "alerts/overview.html",
        destinations={each.id: each for each in service.listing(session, Paging(limit=1000)).items},
        log=deliveries.log(session, paging).map(DeliveryOut.model_validate),
        speakers=service.speaker_names(session),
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
    return render(request, "alerts/form.html", speakers=service.speaker_names(session))


def _followed(session: Session, form: DestinationForm, former: list[int] | None = None) -> list[int] | None:
    """Every speaker only when that was chosen: no box is ticked either when the speakers were deleted."""
    if form.every_speaker:
        return None
    if form.speaker_ids:
        return form.speaker_ids
    if former and service.speaker_names(session).keys().isdisjoint(former):
        return former
    if former or form.every_speaker is False:
        raise Invalid("Tick at least one speaker, or choose every speaker.", field="speaker_ids")
    return None


def _answer(request: Request, session: Session, saved: SavedDestination, message: str) -> Response:
    if saved.secret:
        return _overview(request, session, Paging(url="/alerts"), secret=saved.secret)
    return redirect(request, "/alerts", message)


@router.post("")
@admin_only
def add_destination(
    request: Request, session: SessionDep, form: Annotated[DestinationForm, Form()]
) -> Response:
    wanted = DestinationIn(name=form.name, url=form.url or "", speaker_ids=_followed(session, form))
    return _answer(request, session, service.create(session, wanted), "Added. Send it a test to be sure.")


@router.get("/destinations/{destination_id}")
@admin_only
def destination_page(request: Request, session: SessionDep, destination_id: Id) -> Response:
    destination = fetch(session, Destination, destination_id)
    return render(
        request, "alerts/form.html", speakers=service.speaker_names(session), destination=destination
    )


@router.post("/destinations/{destination_id}")
@admin_only
def change_destination(
    request: Request, session: SessionDep, destination_id: Id, form: Annotated[DestinationForm, Form()]
) -> Response:
    destination = fetch(session, Destination, destination_id)
    wanted = form.model_copy(update={"speaker_ids": _followed(session, form, destination.speaker_ids)})
    return _answer(request, session, service.change(session, destination, wanted), "Saved.")
