"""Saved searches. Everyone sees them; their maker or an administrator deletes them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.channels.names import asked_channel
from app.archive.tables.words import SavedSearch
from app.archive.words.search import Search, filter_of
from app.core.audit import audit
from app.core.errors import Forbidden, Invalid
from app.core.paging import Page, Paging, paginate
from app.core.records import fetch
from app.features.quotes.schemas import SearchIn
from app.web.roles import Actor


def save(session: Session, user: Actor, wanted: SearchIn) -> SavedSearch:
    if not (wanted.q or wanted.speaker_id or wanted.group_id):
        raise Invalid("A saved search needs words, a speaker or a group.", field="q")
    if wanted.channel and not asked_channel(session, wanted.channel):
        raise Invalid(f"There is no channel {wanted.channel}.", field="channel")
    saved = SavedSearch(**wanted.model_dump(), user_id=user.id)
    Search(session, filter_of(saved))  # refuses what could never be searched
    session.add(saved)
    session.flush()
    audit(session, "search.save", saved.id, saved.name)
    return saved


def listing(session: Session, paging: Paging) -> Page[SavedSearch]:
    return paginate(session, select(SavedSearch), paging, SavedSearch.id, descending=True)


def delete(session: Session, user: Actor, search_id: int) -> None:
    saved = fetch(session, SavedSearch, search_id)
    if saved.user_id != user.id and not user.is_admin:
        raise Forbidden("Only its maker or an administrator can delete a saved search.")
    audit(session, "search.delete", saved.id, saved.name)
    session.delete(saved)
