"""Adding, finding, editing, merging and deleting speakers."""

from collections import defaultdict

from sqlalchemy import select, update
from sqlalchemy.orm import Session, selectinload

from app.accounts.audit import audit
from app.errors import Invalid
from app.jobs import enqueue
from app.matching.state import lock_archive
from app.paging import Page, Paging, paginate
from app.records import fetch, fold, has_words
from app.reports.changes import speakers_merged
from app.reviews.models import Review
from app.segments import writing
from app.segments.models import Segment
from app.shows.models import Show
from app.speakers.groups import days, set_memberships
from app.speakers.models import Membership, Speaker
from app.speakers.samples import drop_model, erase_sample
from app.speakers.schemas import SpeakerChoice, SpeakerEdit, SpeakerIn
from app.storage import discard


def add_speaker(session: Session, details: SpeakerIn) -> Speaker:
    speaker = Speaker(name=details.name, search_name=fold(details.name), role=details.role)
    set_memberships(session, speaker, details.memberships or [])
    session.add(speaker)
    session.flush()
    audit(session, "speaker.add", speaker.id, speaker.name)
    return speaker


def find_speaker(session: Session, name: str) -> Speaker | None:
    """The first speaker of that name, whatever its case and accents."""
    return session.scalar(select(Speaker).filter_by(search_name=fold(name)).order_by(Speaker.id).limit(1))


def chosen_speaker(session: Session, choice: SpeakerChoice) -> Speaker:
    """A name that is already enrolled means that speaker: two models of one voice would cancel out."""
    if choice.name is None:
        return fetch(session, Speaker, choice.speaker_id or 0)
    return find_speaker(session, choice.name) or add_speaker(session, SpeakerIn(name=choice.name))


def list_speakers(
    session: Session, paging: Paging, words: str | None = None, group_id: int | None = None
) -> Page[Speaker]:
    """In order of name."""
    query = select(Speaker).where(has_words(Speaker.search_name, words))
    if group_id:
        query = query.where(Speaker.memberships.any(group_id=group_id))
    return paginate(
        session, query.options(selectinload(Speaker.memberships)), paging, Speaker.search_name, Speaker.id
    )


def edit_speaker(session: Session, speaker_id: int, changes: SpeakerEdit) -> Speaker:
    speaker = fetch(session, Speaker, speaker_id)
    if changes.name:
        speaker.name, speaker.search_name = changes.name, fold(changes.name)
    if "role" in changes.model_fields_set:
        speaker.role = changes.role
    if changes.memberships is not None:
        set_memberships(session, speaker, changes.memberships)
    session.flush()
    audit(session, "speaker.edit", speaker.id, changes.model_dump_json(exclude_unset=True))
    return speaker


def delete_speaker(session: Session, speaker_id: int, erase_descriptions: bool = False) -> None:
    """Erase the samples, voice model and photo; on request also what describes the speaker's segments."""
    lock_archive(session)
    speaker = fetch(session, Speaker, speaker_id)
    if erase_descriptions:
        _queue_erasure(session, speaker)
    writing.hand_over(session, speaker.id, None)
    drop_model(session, speaker)
    for sample in speaker.samples:
        erase_sample(session, sample)
    discard(session, speaker.photo)
    session.delete(speaker)
    erased = ", with the descriptions of their segments" if erase_descriptions else ""
    audit(session, "speaker.delete", speaker.id, speaker.name + erased)


def _queue_erasure(session: Session, speaker: Speaker) -> None:
    theirs = select(Show.analysis_id, Segment.position).join(Segment.show)
    theirs = theirs.where(Segment.speaker_id == speaker.id, Segment.position.is_not(None))
    positions = defaultdict(list)
    for analysis_id, position in session.execute(theirs):
        positions[str(analysis_id)].append(position)
    enqueue(session, "erase", speaker.id, payload=positions)


def merge_speakers(session: Session, target_id: int, source_id: int) -> Speaker:
    """The target gets the source's samples, segments and reviews, and keeps its own name."""
    if source_id == target_id:
        raise Invalid("Choose two different speakers to merge.", field="source_id")
    lock_archive(session)
    target, source = fetch(session, Speaker, target_id), fetch(session, Speaker, source_id)
    # "Not the one but the other" no longer says that anything was wrong.
    between = (
        Review.speaker_id.in_([source_id, target_id]),
        Review.rejected_speaker_id.in_([source_id, target_id]),
    )
    session.execute(update(Review).where(*between).values(rejected_speaker_id=None))
    writing.hand_over(session, source.id, target.id)
    for column in (Review.speaker_id, Review.rejected_speaker_id, Review.prior_speaker_id):
        session.execute(update(Review).where(column == source.id).values({column: target.id}))
    speakers_merged(session, source.id, target.id)
    for sample in list(source.samples):
        sample.speaker = target
    taken = [days(spell) for spell in target.memberships]
    target.memberships += [
        Membership(group=spell.group, first_day=spell.first_day, last_day=spell.last_day)
        for spell in source.memberships
        if all(last < days(spell)[0] or first > days(spell)[1] for first, last in taken)
    ]
    if target.photo:
        discard(session, source.photo)
    target.role, target.photo = target.role or source.role, target.photo or source.photo
    drop_model(session, source)
    drop_model(session, target)
    session.delete(source)
    audit(session, "speaker.merge", target.id, f"{source.name} into {target.name}")
    session.flush()
    return target
