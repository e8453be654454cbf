"""What is said of an appearance, to programs and to people."""

from datetime import date, datetime

from app.archive.counting.packing import Records
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.formatting import confidence, duration, plural, written
from app.core.schemas import Schema, Worded
from app.core.settings import get_settings


class SpeakerFacts(Schema):
    id: int
    name: str


class ShowFacts(Schema):
    id: int
    title: str
    channel: Worded | None
    aired_at: datetime | None
    date_only: bool = False
    aired_on: date | None = None


class AppearanceSegment(Schema):
    start: float
    end: float
    confidence: float
    status: str
    url: str


class Appearance(Schema):
    speaker: SpeakerFacts
    show: ShowFacts
    start: float
    end: float
    seconds: float
    url: str
    segments: list[AppearanceSegment]

    @property
    def headline(self) -> str:
        return f"{self.speaker.name} in {self.show.title}"

    @property
    def summary(self) -> str:
        aired_at = self.show.aired_at and self.show.aired_at.astimezone(get_settings().time_zone)
        zone = f" {aired_at:%Z}" if aired_at and not self.show.date_only else ""
        unsure = [turn.confidence for turn in self.segments if turn.status != "confirmed"]
        facts = (
            self.show.channel,
            written(self.show.aired_on or aired_at, self.show.date_only) + zone if aired_at else None,
            f"{duration(self.seconds * 1000)} in {plural(len(self.segments), 'segment')}",
            f"recognised automatically, lowest confidence {confidence(min(unsure))}"
            if unsure
            else "confirmed",
        )
        return " · ".join(filter(None, facts))


def appearance_of(speaker: Speaker, show: Show, segments: Records) -> Appearance:
    turns = [
        AppearanceSegment(
            start=start_ms / 1000,
            end=end_ms / 1000,
            confidence=round(sureness, 4),
            status="confirmed" if confirmed else "named",
            url=f"{get_settings().base_url}/shows/{show.id}?t={start_ms / 1000}&end={end_ms / 1000}",
        )
        for _, _, start_ms, end_ms, sureness, confirmed in segments.tolist()
    ]
    return Appearance(
        speaker=SpeakerFacts.model_validate(speaker),
        show=ShowFacts.model_validate(show),
        start=turns[0].start,
        end=max(turn.end for turn in turns),
        seconds=int((segments["end_ms"] - segments["start_ms"]).sum()) / 1000,
        url=turns[0].url,
        segments=turns,
    )
