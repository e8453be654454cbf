from sqlalchemy.orm import Session

from app.archive.counting.sheets import rewrite
from app.archive.events import SegmentsChanged, SheetsWritten
from app.core.events import announce


def count_again(session: Session, event: SegmentsChanged) -> None:
    if event.show_ids or event.speaker_ids:
        announce(session, SheetsWritten(rewrite(session, sorted(event.show_ids), event.speaker_ids)))
