"""What is said of an appearance, to programs and to people."""

from collections.abc import Sequence
from datetime import date, datetime

from sqlalchemy.orm import Session

from app.archive.counting.packing import Records
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.archive.words.reading import Said, said_in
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
    id: int
    start: float
    end: float
    confidence: float
    status: str
    url: str
    text: str | None = None
    text_checked: bool = False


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
        unsure = [turn.confidence for turn in self.segments if turn.status != "confirmed"]
        facts = (
            self.show.channel,
            written(self.show.aired_on or aired_at, self.show.date_only, with_zone=True)
            if aired_at
            else None,
            f"{duration(self.seconds * 1000)} in {plural(len(self.segments), 'segment')}",
            f"recognised automatically, lowest confidence {confidence(min(unsure))}"
            if unsure
            else "confirmed",
        )
        quoted = max(
            (turn for turn in self.segments if turn.text), key=lambda t: t.end - t.start, default=None
        )
        quote = f"\n{Said(quoted.text or '', quoted.text_checked)}" if quoted else ""
        return " · ".join(filter(None, facts)) + quote


def appearance_of(speaker: Speaker, show: Show, segments: Records) -> Appearance:
    turns = [
        AppearanceSegment(
            id=segment_id,
            start=start_ms / 1000,
            end=end_ms / 1000,
            confidence=round(sureness, 4),
            status="confirmed" if confirmed else "named",
            url=f"{get_settings().base_url}/shows/{show.id}?t={start_ms / 1000}&end={end_ms / 1000}",
        )
        for segment_id, _, start_ms, end_ms, sureness, confirmed in segments.tolist()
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


def add_words(session: Session, appearances: Sequence[Appearance], only_longest: bool = False) -> None:
    """Give their segments the words that there are by now. A summary quotes the longest."""
    turns = [
        turn
        for each in appearances
        for turn in sorted(each.segments, key=lambda turn: turn.start - turn.end)[
            : 1 if only_longest else None
        ]
    ]
    said = said_in(session, [turn.id for turn in turns])
    for turn in turns:
        turn.text, turn.text_checked = said.get(turn.id, (None, False))
