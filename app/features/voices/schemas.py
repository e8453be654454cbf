from pydantic import Field

from app.archive.segments.schemas import SegmentOut
from app.core.records import View
from app.core.schemas import Schema, Worded


class VoiceOut(View):
    id: int
    seconds: float
    segment_count: int
    show_count: int
    examples: list[SegmentOut] = Field(description="Naming the voice keeps these as samples.")


class Candidate(Schema):
    speaker_id: int
    name: str
    status: str = Field(description="`named`, or `suggested` when in doubt.")
    confidence: float


class Hit(Schema):
    similarity: float = Field(description="On the scale of the `voiceprint` score.")
    segment: SegmentOut


class SearchOut(View):
    id: int
    filename: str
    status: str = Field(description="`queued`, `ready` or `failed`.")
    error: Worded | None
    speakers: list[Candidate] = Field(description="Who it is; empty when it is nobody enrolled.")
    hits: list[Hit] = Field(description="Where the voice occurs, the closest first.")
