"""Which shows get words."""

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from app.archive.tables.archive import Archive, WordsChoice
from app.archive.tables.channels import ChannelWords
from app.archive.tables.shows import Show
from app.archive.tables.words import Transcript
from app.core.settings import get_settings


def archive_choice(session: Session) -> WordsChoice:
    return get_settings().words or session.scalar(select(Archive.words)) or "on"


def scope_of(show: Show, choice: WordsChoice) -> ChannelWords:
    return "off" if choice != "on" else show.channel.words if show.channel else "all"


def lacks_words() -> ColumnElement[bool]:
    """Of a show: some or all of its speech has not been through the network."""
    whole = select(Transcript.show_id).filter_by(status="ready", is_limited=False)
    return Show.id.not_in(whole.correlate(None))
