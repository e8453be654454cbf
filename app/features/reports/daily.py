"""One day's appearances, speaker by speaker, as a press office sends them round."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Session

from app.archive.counting.clock import UNDATED, date_of
from app.archive.counting.counted import counted_shows
from app.archive.counting.sources import SheetRow, Source


@dataclass
class Appearance:
    show: SheetRow
    segments: list[tuple[int, int]] = field(default_factory=list)
    total_ms: int = 0
    confirmed_ms: int = 0
    longest: tuple[int, int] = (0, 0)
    """The length and id of its longest segment, which is the one to quote."""

    def on_air(self, offset_ms: int, zone: ZoneInfo, layout: str) -> str | None:
        """What the clock showed at a moment of the show, if that is known."""
        if self.show.aired_at is None or self.show.date_only:
            return None
        return (self.show.aired_at + timedelta(milliseconds=offset_ms)).astimezone(zone).strftime(layout)


def appearances(session: Session, source: Source) -> dict[int, list[Appearance]]:
    """Each speaker's appearances in order of airing, by speaker id."""
    found: dict[int, list[Appearance]] = {}
    for counted_show in counted_shows(session, source, source.count.show_ids):
        for segment_id, speaker_id, start_ms, end_ms, _, confirmed in counted_show.segments.tolist():
            own = found.setdefault(speaker_id, [])
            if not own or own[-1].show is not counted_show.sheet:
                own.append(Appearance(counted_show.sheet))
            own[-1].segments.append((start_ms, end_ms))
            own[-1].longest = max(own[-1].longest, (end_ms - start_ms, segment_id))
            own[-1].total_ms += end_ms - start_ms
            own[-1].confirmed_ms += (end_ms - start_ms) * confirmed
    return found


def latest_day(source: Source) -> date | None:
    """The last day on which anything of the selection was heard."""
    day = int(source.count.sums(["day"]).keys[0].max(initial=UNDATED))
    return None if day == UNDATED else date_of(day)
