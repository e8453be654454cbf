"""What the archive calls when it changes, so that reports and alerts follow in the same transaction."""

from collections.abc import Iterable

from sqlalchemy import event, update
from sqlalchemy.orm import Session

from app.alerts import appearances
from app.feeds.models import Feed
from app.reports import sheets


def shows_changed(session: Session, show_ids: Iterable[int]) -> None:
    """Note shows that were edited or deleted, or whose segments changed. The work is done on commit."""
    session.info.setdefault("changed_shows", set()).update(map(int, show_ids))


def speakers_merged(session: Session, source_id: int, target_id: int) -> None:
    """Hand the source's feeds and alerts to the target, before the source is deleted."""
    session.execute(update(Feed).filter_by(speaker_id=source_id).values(speaker_id=target_id))
    appearances.hand_over(session, source_id, target_id)


@event.listens_for(Session, "before_commit")
def _follow_changes(session: Session) -> None:
    if not session.in_nested_transaction() and session.info.get("changed_shows"):
        session.flush()
        show_ids = sheets.rewrite(session, sorted(session.info.pop("changed_shows")))
        appearances.announce(session, show_ids)
