"""Sorts a show's segments into the lanes of its who-spoke-when timeline."""

from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.segments.service import voice_name
from app.archive.tables.segments import Segment
from app.archive.tables.speakers import Speaker

OWN_LANES = 6
"""How many unnamed voices get a lane each. A news show has a hundred more, which share one."""

type LaneSegment = tuple[int, int, int, str, int | None, int | None]
"""A segment's id, start_ms, end_ms, status, voice and review_id."""


@dataclass
class Lane:
    name: str
    speaker_id: int | None = None
    turns: list[LaneSegment] = field(default_factory=list)

    @property
    def speech_ms(self) -> int:
        return sum(end - start for _, start, end, status, *_ in self.turns if status != "suggested")

    @property
    def has_suggestions(self) -> bool:
        return any(status == "suggested" for _, _, _, status, *_ in self.turns)


def lanes_of(session: Session, show_id: int) -> list[Lane]:
    """The speakers and then the unnamed voices, each by time heard."""
    turn = Segment.id, Segment.start_ms, Segment.end_ms, Segment.status, Segment.voice, Segment.review_id
    query = select(Segment.speaker_id, Speaker.name, *turn).outerjoin(Segment.speaker)
    speakers: dict[int | None, Lane] = {}
    voices: dict[int | None, Lane] = {}
    rows = session.execute(query.where(Segment.show_id == show_id).order_by(Segment.start_ms)).all()
    for speaker_id, name, segment_id, start_ms, end_ms, status, voice, review_id in rows:
        lanes, key = (speakers, speaker_id) if speaker_id else (voices, voice)
        if key not in lanes:
            lanes[key] = Lane(name or voice_name(voice), speaker_id)
        lanes[key].turns.append((segment_id, start_ms, end_ms, status, voice, review_id))
    named, unnamed = (sorted(kind.values(), key=lambda lane: -lane.speech_ms) for kind in (speakers, voices))
    if len(rest := unnamed[OWN_LANES:]) > 1:
        turns = sorted((turn for lane in rest for turn in lane.turns), key=lambda turn: turn[1])
        unnamed[OWN_LANES:] = [Lane(f"{len(rest)} other voices", turns=turns)]
    return named + unnamed
