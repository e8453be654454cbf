"""Channels exist only as names on shows. One channel has one spelling, so that its time is summed once."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.archive.tables.shows import Show
from app.core.records import fold, identity


def list_channels(session: Session) -> list[str]:
    # From each name to the next through the index: DISTINCT would read an entry for every show.
    names = select(func.min(Show.channel).label("name")).cte(recursive=True)
    following = select(func.min(Show.channel)).where(Show.channel > names.c.name).scalar_subquery()
    names = names.union_all(select(following).where(names.c.name.is_not(None)))
    return sorted(filter(None, session.scalars(select(names.c.name))), key=fold)


def own_spelling(session: Session, channel: str) -> str:
    """The spelling that a show on this channel is stored with."""
    return next((known for known in list_channels(session) if identity(known) == identity(channel)), channel)


def known_spelling(session: Session, channel: str) -> str:
    """The channel that a filter asks for, which may leave out its accents."""
    alike = [known for known in list_channels(session) if fold(known) == fold(channel)]
    same = [known for known in alike if identity(known) == identity(channel)]
    return (same or alike)[0] if same or len(alike) == 1 else channel
