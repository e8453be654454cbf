from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import FileResponse
from sqlalchemy import select

from app.archive.segments.service import get_segment
from app.archive.speakers import groups, photos, samples, service
from app.archive.speakers.schemas import (
    Enrolment,
    Frame,
    GroupEdit,
    GroupOut,
    Merge,
    SampleEdit,
    SampleOut,
    SpeakerEdit,
    SpeakerIn,
    SpeakerOut,
)
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Sample, Speaker
from app.core.errors import NotFound
from app.core.paging import Page, paginate
from app.core.records import fetch
from app.core.schemas import Id, Text
from app.core.storage import stored
from app.features.speakers.frames import use_frame
from app.pipeline.playback.samples import cut_sample, sample_from_segment
from app.web.access import large_body
from app.web.dependencies import PagingDep, SessionDep
from app.web.multipart import Uploaded, upload_body

router = APIRouter(tags=["Speakers"])


@router.post("/speakers", status_code=201)
def add_speaker(details: SpeakerIn, session: SessionDep) -> SpeakerOut:
    """A speaker is found in shows, old and new, once they have a sample. A taken name needs `namesake`."""
    return SpeakerOut.of(service.add_speaker(session, details))


@router.get("/speakers")
def list_speakers(
    session: SessionDep,
    paging: PagingDep,
    q: Annotated[Text | None, Query(description="Words of the name; case and accents do not matter.")] = None,
    group_id: Id | None = None,
) -> Page[SpeakerOut]:
    return service.list_speakers(session, paging, q, group_id).map(SpeakerOut.of)


@router.get("/speakers/{speaker_id}")
def get_speaker(speaker_id: Id, session: SessionDep) -> SpeakerOut:
    return SpeakerOut.of(fetch(session, Speaker, speaker_id))


@router.patch("/speakers/{speaker_id}")
def edit_speaker(speaker_id: Id, changes: SpeakerEdit, session: SessionDep) -> SpeakerOut:
    """Changes the fields that are given."""
    return SpeakerOut.of(service.edit_speaker(session, speaker_id, changes))


@router.delete("/speakers/{speaker_id}", status_code=204)
def delete_speaker(speaker_id: Id, session: SessionDep, erase_descriptions: bool = False) -> None:
    """Erases the speaker's samples, voice model and photo. Their segments stay, without a name.

    `erase_descriptions` also erases the voiceprints and statistics of those segments, so that the voice
    cannot be found in them again unless their shows are analysed anew.
    """
    service.delete_speaker(session, speaker_id, erase_descriptions)


@router.post("/speakers/{speaker_id}/merge")
def merge_speakers(speaker_id: Id, merge: Merge, session: SessionDep) -> SpeakerOut:
    """This speaker takes over the other's samples, segments and reviews."""
    return SpeakerOut.of(service.merge_speakers(session, speaker_id, merge.source_id))


@router.get("/speakers/{speaker_id}/photo", response_class=FileResponse)
def get_photo(speaker_id: Id, session: SessionDep) -> FileResponse:
    speaker = fetch(session, Speaker, speaker_id)
    if not speaker.photo or not stored(speaker.photo).is_file():
        raise NotFound(f"Speaker {speaker_id} has no photo.")
    return FileResponse(stored(speaker.photo), headers={"Cache-Control": "private, max-age=86400"})


@router.put("/speakers/{speaker_id}/photo", openapi_extra=upload_body())
def upload_photo(speaker_id: Id, upload: Uploaded, session: SessionDep) -> SpeakerOut:
    speaker = fetch(session, Speaker, speaker_id)
    photos.use_picture(session, speaker, upload.path)
    return SpeakerOut.of(speaker)


@router.put("/speakers/{speaker_id}/photo/frame")
def take_photo_from_segment(speaker_id: Id, frame: Frame, session: SessionDep) -> SpeakerOut:
    """The picture in the middle of one of the speaker's own segments."""
    speaker = fetch(session, Speaker, speaker_id)
    use_frame(session, speaker, get_segment(session, frame.segment_id))
    return SpeakerOut.of(speaker)


@router.delete("/speakers/{speaker_id}/photo", status_code=204)
def delete_photo(speaker_id: Id, session: SessionDep) -> None:
    photos.set_photo(session, fetch(session, Speaker, speaker_id), None)


@router.post("/speakers/{speaker_id}/samples", status_code=202, openapi_extra=upload_body())
@large_body
def add_sample(speaker_id: Id, upload: Uploaded, session: SessionDep) -> SampleOut:
    """Any audio or video in which this speaker speaks most. Earlier shows are then matched again."""
    speaker = fetch(session, Speaker, speaker_id)
    return SampleOut.of(
        samples.add_sample(session, speaker, upload.path, upload.filename, sha256=upload.sha256)
    )


@router.post("/shows/{show_id}/enrolments", status_code=202)
def enrol_from_show(show_id: Id, enrolment: Enrolment, session: SessionDep) -> SampleOut:
    """Keep a stretch of a show as a sample, of a new speaker or an enrolled one."""
    if enrolment.speaker_id:
        fetch(session, Speaker, enrolment.speaker_id)
    sample = cut_sample(fetch(session, Show, show_id), *enrolment.span_ms)
    return SampleOut.of(samples.keep_sample(session, service.chosen_speaker(session, enrolment), sample))


@router.post("/segments/{segment_id}/sample", status_code=202)
def make_sample(segment_id: Id, session: SessionDep) -> SampleOut:
    """Keep a confirmed segment as a sample of its speaker."""
    return SampleOut.of(sample_from_segment(session, get_segment(session, segment_id)))


@router.get("/speakers/{speaker_id}/samples")
def list_samples(speaker_id: Id, session: SessionDep, paging: PagingDep) -> Page[SampleOut]:
    query = select(Sample).filter_by(speaker=fetch(session, Speaker, speaker_id))
    return paginate(session, query, paging, Sample.id).map(SampleOut.of)


@router.get("/samples/{sample_id}")
def get_sample(sample_id: Id, session: SessionDep) -> SampleOut:
    return SampleOut.of(fetch(session, Sample, sample_id))


@router.patch("/samples/{sample_id}")
def edit_sample(sample_id: Id, changes: SampleEdit, session: SessionDep) -> SampleOut:
    return SampleOut.of(samples.edit_sample(session, sample_id, changes))


@router.delete("/samples/{sample_id}", status_code=204)
def delete_sample(sample_id: Id, session: SessionDep) -> None:
    """The voice model is built again without it."""
    samples.delete_sample(session, sample_id)


@router.get("/groups")
def list_groups(session: SessionDep) -> Page[GroupOut]:
    """Parties and other groups. One is made by naming it in a speaker's `memberships`."""
    return Page(items=[GroupOut.model_validate(group) for group in groups.list_groups(session)], next=None)


@router.patch("/groups/{group_id}")
def rename_group(group_id: Id, changes: GroupEdit, session: SessionDep) -> GroupOut:
    return GroupOut.model_validate(groups.rename_group(session, group_id, changes.name))
