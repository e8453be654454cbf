from sqlalchemy import update
from sqlalchemy.orm import Session

from app.archive.events import MatchingFinished, ShowAccepted, ShowPublished
from app.archive.tables.shows import Show
from app.pipeline.upgrade.service import queue_outdated, queue_shows


def upgrade_show(session: Session, event: ShowAccepted) -> None:
    queue_shows(session, Show.id == event.show_id)


def upgrade_repeats(session: Session, event: ShowPublished) -> None:
    """Those that have lost their media can share an analysis that was made from it."""
    show = session.get_one(Show, event.show_id)
    if show.analysis and not show.analysis.regrouped:
        session.execute(update(Show).filter_by(sha256=show.sha256).values(unusable_media=None))
        queue_shows(session, Show.sha256 == show.sha256)


def go_on_upgrading(session: Session, event: MatchingFinished) -> None:
    queue_outdated(session)
