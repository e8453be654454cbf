"""Channels exist only as names on shows. One channel has one spelling, so that its time is summed once."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.records import fold
from app.shows.models import Show


def list_channels(session: Session) -> list[str]:
    # From each name to the next through the index: DISTINCT would read an entry for every show.
    names = select(func.min(Show.channel).label("name")).cte(recursive=True)
    following = select(func.min(Show.channel)).where(Show.channel > names.c.name).scalar_subquery()
    names = names.union_all(select(following).where(names.c.name.is_not(None)))
    return sorted(filter(None, session.scalars(select(names.c.name))), key=fold)


def known_spelling(session: Session, channel: str) -> str:
    return next((known for known in list_channels(session) if fold(known) == fold(channel)), channel)
