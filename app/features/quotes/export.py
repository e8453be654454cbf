"""Every match of a search, as CSV."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from app.archive.words.schemas import QuoteFilter
from app.archive.words.search import Search
from app.core.database import transaction

COLUMNS = (
    "aired_at",
    "channel",
    "show",
    "speaker",
    "speaker_status",
    "text",
    "text_status",
    "start",
    "end",
    "url",
)
BATCH = 1000


def rows(wanted: QuoteFilter, zone: ZoneInfo) -> Iterator[list[object]]:
    """A batch at a time, so that a slow reader holds no connection."""
    key = None
    while True:
        with transaction() as session:
            search = Search(session, wanted, zone)
            items, key = search.before(key, BATCH)
        for each in items:
            aired = each.aired_on or (
                each.aired_at and each.aired_at.astimezone(search.zone).replace(microsecond=0)
            )
            naming = each.speaker_id and ("confirmed" if each.speaker_confirmed else "named")
            yield [
                *(aired and aired.isoformat(), each.channel, each.show_title, each.speaker_name, naming),
                *(each.text, "checked" if each.checked else "automatic", each.start, each.end, each.url),
            ]
        if key is None:
            return
