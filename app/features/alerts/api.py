from fastapi import APIRouter

from app.core.paging import Page
from app.core.records import fetch
from app.core.schemas import Id
from app.features.alerts import deliveries, service
from app.features.alerts.schemas import (
    DeliveryOut,
    DestinationChange,
    DestinationIn,
    DestinationOut,
    SavedDestination,
)
from app.features.alerts.tables import Destination
from app.web.access import admin_only
from app.web.dependencies import PagingDep, SessionDep

router = APIRouter(prefix="/alerts", tags=["Alerts"])


@router.post("/destinations", status_code=201)
@admin_only
def add_destination(session: SessionDep, wanted: DestinationIn) -> SavedDestination:
    return service.create(session, wanted)


@router.get("/destinations")
@admin_only
def list_destinations(session: SessionDep, paging: PagingDep) -> Page[DestinationOut]:
    return service.listing(session, paging).map(DestinationOut.model_validate)


@router.patch("/destinations/{destination_id}")
@admin_only
def change_destination(
    session: SessionDep, destination_id: Id, wanted: DestinationChange
) -> SavedDestination:
    return service.change(session, fetch(session, Destination, destination_id), wanted)


@router.delete("/destinations/{destination_id}", status_code=204)
@admin_only
def delete_destination(session: SessionDep, destination_id: Id) -> None:
    service.delete(session, fetch(session, Destination, destination_id))


@router.post("/destinations/{destination_id}/test", status_code=202)
@admin_only
def send_test_alert(session: SessionDep, destination_id: Id) -> DeliveryOut:
    destination = fetch(session, Destination, destination_id)
    return DeliveryOut.model_validate(deliveries.send_test(session, destination))


@router.get("/deliveries")
@admin_only
def delivery_log(
    session: SessionDep, paging: PagingDep, destination_id: Id | None = None
) -> Page[DeliveryOut]:
    """The last 90 days' alerts with every attempt, newest first."""
    return deliveries.log(session, paging, destination_id).map(DeliveryOut.model_validate)


@router.post("/deliveries/{delivery_id}/retry", status_code=202)
@admin_only
def retry_delivery(session: SessionDep, delivery_id: Id) -> DeliveryOut:
    return DeliveryOut.model_validate(deliveries.retry(session, delivery_id))
