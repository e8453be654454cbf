"""Feed tokens. A user sees and revokes their own; an administrator, everyone's."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from app.archive.tables.speakers import Speaker
from app.core.audit import audit
from app.core.errors import NotFound
from app.core.paging import Page, Paging, paginate
from app.core.settings import get_settings
from app.features.feeds.schemas import FeedOut, NewFeed
from app.features.feeds.tables import Feed, Subject
from app.web.credentials import hash_secret, new_secret
from app.web.roles import Actor


def _visible_to(user: Actor) -> Select[Feed]:
    return select(Feed) if user.is_admin else select(Feed).filter_by(user_id=user.id)


def _key(subject: Subject) -> dict[str, int]:
    return {"speaker_id" if isinstance(subject, Speaker) else "search_id": subject.id}


def create(session: Session, user: Actor, subject: Subject) -> NewFeed:
    token = new_secret()
    feed = Feed(**_key(subject), user_id=user.id, token_hash=hash_secret(token))
    session.add(feed)
    session.flush()
    audit(session, "feed.create", feed.id, subject.name)
    return NewFeed(**dict(FeedOut.model_validate(feed)), url=f"{get_settings().base_url}/feeds/{token}.atom")


def listing(session: Session, user: Actor, subject: Subject, paging: Paging) -> Page[FeedOut]:
    query = _visible_to(user).filter_by(**_key(subject))
    return paginate(session, query, paging, Feed.id, descending=True).map(FeedOut.model_validate)


def revoke(session: Session, user: Actor, feed_id: int) -> None:
    feed = session.scalar(_visible_to(user).filter_by(id=feed_id))
    if feed is None:
        raise NotFound(f"You have no feed {feed_id}.")
    audit(session, "feed.revoke", feed.id, feed.subject.name)
    session.delete(feed)


def open_feed(session: Session, token: str) -> Feed:
    if feed := session.scalar(select(Feed).filter_by(token_hash=hash_secret(token))):
        return feed
    raise NotFound("There is no such feed. It may have been revoked.")
