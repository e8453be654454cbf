from fastapi import APIRouter

from app.archive.tables.speakers import Speaker
from app.archive.tables.words import SavedSearch
from app.core.paging import Page
from app.core.records import fetch
from app.core.schemas import Id
from app.features.feeds import service
from app.features.feeds.schemas import FeedOut, NewFeed
from app.web.access import any_user
from app.web.dependencies import PagingDep, SessionDep, UserDep

router = APIRouter(tags=["Feeds"])


@router.post("/speakers/{speaker_id}/feeds", status_code=201)
@any_user
def create_feed(session: SessionDep, user: UserDep, speaker_id: Id) -> NewFeed:
    """The address of an Atom feed, with a token that reads that feed and nothing else."""
    return service.create(session, user, fetch(session, Speaker, speaker_id))


@router.get("/speakers/{speaker_id}/feeds")
def list_feeds(session: SessionDep, user: UserDep, speaker_id: Id, paging: PagingDep) -> Page[FeedOut]:
    return service.listing(session, user, fetch(session, Speaker, speaker_id), paging)


@router.post("/searches/{search_id}/feeds", status_code=201)
@any_user
def create_search_feed(session: SessionDep, user: UserDep, search_id: Id) -> NewFeed:
    """The address of an Atom feed of a saved search's latest quotes."""
    return service.create(session, user, fetch(session, SavedSearch, search_id))


@router.get("/searches/{search_id}/feeds")
def list_search_feeds(session: SessionDep, user: UserDep, search_id: Id, paging: PagingDep) -> Page[FeedOut]:
    return service.listing(session, user, fetch(session, SavedSearch, search_id), paging)


@router.delete("/feeds/{feed_id}", status_code=204)
@any_user
def revoke_feed(session: SessionDep, user: UserDep, feed_id: Id) -> None:
    service.revoke(session, user, feed_id)
