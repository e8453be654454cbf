from datetime import date, datetime
from typing import Annotated

from pydantic import Field, model_validator

from app.archive.segments.schemas import Day, Stretch
from app.archive.tables.speakers import Sample, SampleStatus, Speaker
from app.core.records import View
from app.core.schemas import Blank, Id, Name, Schema, Worded


class MembershipIn(Schema):
    group: Name = Field(description="A party or other group, made if it is new.")
    first_day: Annotated[Day | None, Blank] = None
    last_day: Annotated[Day | None, Blank] = Field(default=None, description="Included.")


class SpeakerEdit(Schema):
    name: Name | None = None
    role: Annotated[Name | None, Blank] = None
    memberships: list[MembershipIn] | None = Field(
        default=None, max_length=100, description="Replaces them all. Their dates may not overlap."
    )
    namesake: bool = Field(
        default=False, description="This is not the speaker who has that name already. Else it is refused."
    )


class SpeakerIn(SpeakerEdit):
    name: Name


class SpeakerChoice(Schema):
    """A new speaker by a `name` that nobody has, or an enrolled one by `speaker_id`."""

    name: Annotated[Name | None, Blank] = None
    speaker_id: Annotated[Id | None, Blank] = None

    @model_validator(mode="after")
    def _one(self) -> SpeakerChoice:
        if (self.name is None) == (self.speaker_id is None):
            raise ValueError("give either the name of a new speaker or the speaker_id of an enrolled one")
        return self


class Enrolment(SpeakerChoice, Stretch):
    pass


class Merge(Schema):
    source_id: Id = Field(description="The speaker who is merged into this one, and then deleted.")


class Frame(Schema):
    segment_id: Id


class SampleEdit(Schema):
    filename: Name | None = None
    speaker_id: Id | None = Field(default=None, description="Moves the sample to this speaker.")


class GroupEdit(Schema):
    name: Name


class GroupOut(Schema):
    id: int
    name: str


class MembershipOut(Schema):
    group_id: int
    group: str
    first_day: date | None
    last_day: date | None


class SpeakerOut(View):
    id: int
    name: str
    role: str | None
    memberships: list[MembershipOut]
    photo_url: str | None
    enrolled: bool = Field(description="Has a usable sample, and so can be found.")
    segment_count: int = Field(description="Named and confirmed, as are the next three.")
    seconds: float
    show_count: int
    last_heard_at: datetime | None
    suggested_count: int
    created_at: datetime

    @classmethod
    def of(cls, speaker: Speaker) -> SpeakerOut:
        return cls.reading(
            speaker,
            memberships=[
                MembershipOut(
                    group_id=m.group_id, group=m.group.name, first_day=m.first_day, last_day=m.last_day
                )
                for m in speaker.memberships
            ],
            enrolled=speaker.model_file is not None,
            seconds=speaker.speech_ms / 1000,
        )


class SampleOut(View):
    id: int
    speaker_id: int
    filename: str
    status: SampleStatus
    error: Worded | None
    show_id: int | None = Field(description="The show that it was cut from.")
    speech_seconds: float | None = Field(description="The speech that is used.")
    dropped: list[Stretch] = Field(description="Other voices, which were left out.")
    unlike_own: bool = Field(description="It sounds unlike the speaker's other samples.")
    like_speaker_id: int | None = Field(description="Another speaker whom it sounds very like.")
    notes: list[Worded]
    media_url: str
    created_at: datetime

    @classmethod
    def of(cls, sample: Sample) -> SampleOut:
        return cls.reading(
            sample,
            speech_seconds=sample.speech_ms and sample.speech_ms / 1000,
            dropped=[Stretch(start=start / 1000, end=end / 1000) for start, end in sample.dropped],
            media_url=f"/media/samples/{sample.id}",
        )
