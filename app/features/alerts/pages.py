from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from app.archive.tables.words import SavedSearch
from app.core.errors import Invalid
from app.core.paging import Paging
from app.core.records import fetch
from app.core.schemas import Id
from app.core.settings import get_settings
from app.features.alerts import deliveries, service
from app.features.alerts.schemas import (
    DeliveryOut,
    DestinationForm,
    DestinationIn,
    SavedDestination,
    SearchAudience,
)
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
        searches=service.search_names(session),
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
    return _form(request, session)


def _form(request: Request, session: Session, **values: object) -> Response:
    names = {"speakers": service.speaker_names(session), "searches": service.search_names(session)}
    return render(request, "alerts/form.html", **names, **values)


def _followed(session: Session, form: DestinationForm, former: list[int] | None = None) -> list[int] | None:
    """Every speaker only when that was chosen: no box is ticked either when the speakers were deleted."""
    if form.every_speaker == "none" and not form.search_ids:
        raise Invalid(
            "Tick at least one saved search, or choose whose appearances to tell.", field="search_ids"
        )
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
    choices = {"speaker_ids": _followed(session, form), "appearances": form.every_speaker != "none"}
    wanted = DestinationIn.model_validate(dict(form) | choices | {"url": form.url or ""})
    return _answer(request, session, service.create(session, wanted), "Added. Send it a test to be sure.")


@router.get("/destinations/{destination_id}")
@admin_only
def destination_page(request: Request, session: SessionDep, destination_id: Id) -> Response:
    return _form(request, session, destination=fetch(session, Destination, destination_id))


@router.post("/destinations/{destination_id}")
@admin_only
def change_destination(
    request: Request, session: SessionDep, destination_id: Id, form: Annotated[DestinationForm, Form()]
) -> Response:
    destination = fetch(session, Destination, destination_id)
    followed = _followed(session, form, destination.speaker_ids)
    choices = {"appearances": form.every_speaker != "none", "waits_for_quote": bool(form.waits_for_quote)}
    wanted = form.model_copy(update={"speaker_ids": followed} | choices)
    return _answer(request, session, service.change(session, destination, wanted), "Saved.")


@router.get("/searches/{search_id}")
@admin_only
def audience_page(request: Request, session: SessionDep, search_id: Id) -> Response:
    destinations = service.listing(session, Paging(limit=1000)).items
    return render(
        request,
        "alerts/search.html",
        search=fetch(session, SavedSearch, search_id),
        destinations=destinations,
    )


@router.post("/searches/{search_id}")
@admin_only
def choose_audience(
    request: Request, session: SessionDep, search_id: Id, form: Annotated[SearchAudience, Form()]
) -> Response:
    service.choose_audience(session, fetch(session, SavedSearch, search_id).id, form.destination_ids)
    return redirect(
        request, "/searches", "New matches will be sent." if form.destination_ids else "It alerts nobody."
    )
