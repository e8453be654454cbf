"""Decides which of a saved search's matches are news."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.segments.layout import overlap_ms
from app.archive.tables.shows import Show
from app.archive.tables.words import SavedSearch, Transcript
from app.archive.words.search import Search, filter_of
from app.features.alerts import deliveries
from app.features.alerts.news import recent_shows
from app.features.alerts.tables import Destination, Mention

MOST_IN_A_SHOW = 200
"""Of the latest matches, at one time."""


def tell_mentions(session: Session, show_id: int) -> None:
    destinations = session.scalars(select(Destination).filter_by(enabled=True)).all()
    followed = {search_id for destination in destinations for search_id in destination.search_ids}
    if not followed or not session.scalar(recent_shows(session).where(Show.id == show_id)):
        return
    searches = select(SavedSearch).where(SavedSearch.id.in_(followed))
    if finished_at := session.scalar(select(Transcript.finished_at).filter_by(show_id=show_id)):
        searches = searches.where(SavedSearch.created_at < finished_at)  # its maker has seen what was there
    for saved in session.scalars(searches).all():
        told = select(Mention.start_ms, Mention.end_ms).filter_by(show_id=show_id, search_id=saved.id)
        spans, news = [(start, end) for start, end in session.execute(told)], []
        for quote in reversed(Search(session, filter_of(saved, show_id)).before(None, MOST_IN_A_SHOW)[0]):
            span = round(quote.start * 1000), round(quote.end * 1000)
            if not any(overlap_ms(span, each) for each in spans):
                session.add(Mention(show_id=show_id, search_id=saved.id, start_ms=span[0], end_ms=span[1]))
                spans.append(span)
                news.append(quote)
        for destination in destinations:
            if saved.id in destination.search_ids:
                deliveries.tell_quotes(session, destination, saved, news)
