from fastapi import APIRouter

from app.archive.channels import names
from app.archive.tables.channels import Channel
from app.core.paging import Page
from app.core.records import fetch
from app.core.schemas import Id
from app.features.channels import merging, service
from app.features.channels.schemas import ChannelEdit, ChannelIn, ChannelMerge, ChannelOut
from app.web.dependencies import SessionDep

router = APIRouter(prefix="/channels", tags=["Channels"])


@router.get("")
def list_channels(session: SessionDep) -> Page[str]:
    """Their names alone."""
    return Page(items=names.list_channels(session), next=None)


@router.get("/details")
def list_channel_details(session: SessionDep) -> Page[ChannelOut]:
    return Page(items=service.described(session, names.all_channels(session)), next=None)


@router.post("", status_code=201)
def add_channel(wanted: ChannelIn, session: SessionDep) -> ChannelOut:
    """A show that names a new channel adds it too."""
    return service.described(session, [service.add_channel(session, wanted)])[0]


@router.get("/{channel_id}")
def get_channel(channel_id: Id, session: SessionDep) -> ChannelOut:
    return service.described(session, [fetch(session, Channel, channel_id)])[0]


@router.patch("/{channel_id}")
def edit_channel(channel_id: Id, wanted: ChannelEdit, session: SessionDep) -> ChannelOut:
    return service.described(session, [service.edit_channel(session, channel_id, wanted)])[0]


@router.delete("/{channel_id}", status_code=204)
def delete_channel(channel_id: Id, session: SessionDep) -> None:
    """Only one that has no shows."""
    service.delete_channel(session, channel_id)


@router.post("/{channel_id}/merge", status_code=202)
def merge_channels(channel_id: Id, merge: ChannelMerge, session: SessionDep) -> ChannelOut:
    """The merge is done when the source answers 404. Air time that both recorded then counts once."""
    return service.described(session, [merging.merge_channels(session, channel_id, merge.source_id)])[0]
