from sqlalchemy.orm import Session

from app.archive.events import ArchiveRestored, QuotesChanged, SheetsWritten, SpeakersMerged
from app.features.alerts import mentions, news
from app.features.alerts.service import adopt_restored


def tell_news(session: Session, event: SheetsWritten) -> None:
    news.tell_news(session, event.show_ids)


def tell_mentions(session: Session, event: QuotesChanged) -> None:
    mentions.tell_mentions(session, event.show_id)


def hand_over_alerts(session: Session, event: SpeakersMerged) -> None:
    news.hand_over(session, event.source_id, event.target_id)


def adopt_destinations(session: Session, event: ArchiveRestored) -> str | None:
    if not (paused := adopt_restored(session, *event.key_files)):
        return None
    return (
        f"Paused, because the key to their secrets is missing: {', '.join(paused)}.\n"
        "Type each one's address again under Alerts, or restore into a new folder with --key."
    )
