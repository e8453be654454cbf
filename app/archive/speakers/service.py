"""Adding, finding, editing, merging and deleting speakers."""

from collections import defaultdict

from sqlalchemy import select, update
from sqlalchemy.orm import Session, selectinload

from app.archive.descriptions.contested import scan_models
from app.archive.events import SpeakerErased, SpeakersMerged
from app.archive.segments import writing
from app.archive.speakers.groups import days, set_memberships
from app.archive.speakers.samples import drop_model, erase_sample, give_sample
from app.archive.speakers.schemas import SpeakerChoice, SpeakerEdit, SpeakerIn
from app.archive.tables.archive import lock_archive
from app.archive.tables.reviews import Review
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Membership, Sample, Speaker
from app.core.audit import audit, audit_change
from app.core.database import lock
from app.core.errors import Conflict, Invalid, NameTaken
from app.core.events import announce
from app.core.paging import Page, Paging, paginate
from app.core.records import fetch, fold, has_words, identity
from app.core.storage import discard
from celebvoices.base.messages import Message

_NAMES = "speakers' names"


def add_speaker(session: Session, details: SpeakerIn) -> Speaker:
    if not details.namesake:
        _require_free(session, details.name)
    speaker = Speaker(name=details.name, search_name=fold(details.name), role=details.role)
    set_memberships(session, speaker, details.memberships or [])
    session.add(speaker)
    session.flush()
    audit(session, "speaker.add", speaker.id, speaker.name)
    return speaker


def _require_free(session: Session, name: str) -> None:
    """Two speakers of one name are mostly one person, whose two voice models would cancel out."""
    lock(session, _NAMES)
    if other := find_speaker(session, name):
        raise NameTaken(
            f"{other.name} is a speaker already. Use speaker {other.id}, or add somebody else of that name "
            "with `namesake`.",
            field="name",
        )


def _named(session: Session, name: str) -> list[Speaker]:
    alike = session.scalars(select(Speaker).filter_by(search_name=fold(name)).order_by(Speaker.id))
    return [speaker for speaker in alike if identity(speaker.name) == identity(name)]


def find_speaker(session: Session, name: str) -> Speaker | None:
    """The first speaker of that name, whatever its case."""
    return next(iter(_named(session, name)), None)


def find_or_add_speaker(session: Session, details: SpeakerIn) -> Speaker:
    lock(session, _NAMES)
    match _named(session, details.name):
        case []:
            return add_speaker(session, details)
        case [speaker]:
            return speaker
        case several:
            raise Conflict(
                f"{len(several)} speakers have this name. Add the samples on the page of the right one."
            )


def chosen_speaker(session: Session, choice: SpeakerChoice) -> Speaker:
    if choice.name is None:
        return fetch(session, Speaker, choice.speaker_id or 0)
    return add_speaker(session, SpeakerIn(name=choice.name))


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
    before = _facts(speaker)
    if changes.name:
        if not changes.namesake and identity(changes.name) != identity(speaker.name):
            _require_free(session, changes.name)
        speaker.name, speaker.search_name = changes.name, fold(changes.name)
    if "role" in changes.model_fields_set:
        speaker.role = changes.role
    if changes.memberships is not None:
        set_memberships(session, speaker, changes.memberships)
    session.flush()
    audit_change(session, "speaker.edit", speaker.id, speaker.name, before, _facts(speaker))
    return speaker


def _facts(speaker: Speaker) -> dict[str, str | None]:
    spells = (
        spell.group.name
        + (
            f" {spell.first_day or '..'}/{spell.last_day or '..'}"
            if spell.first_day or spell.last_day
            else ""
        )
        for spell in speaker.memberships
    )
    return {"name": speaker.name, "role": speaker.role, "groups": ", ".join(spells) or None}


def delete_speaker(session: Session, speaker_id: int, erase_descriptions: bool = False) -> None:
    """Erase the samples, voice model and photo; on request also what describes the speaker's segments."""
    scan = scan_models(session, [speaker_id])
    lock_archive(session)
    speaker = fetch(session, Speaker, speaker_id)
    if erase_descriptions:
        _erase_descriptions(session, speaker)
    writing.hand_over(session, speaker.id, None)
    drop_model(session, speaker, scan)
    for sample in speaker.samples:
        erase_sample(session, sample)
    discard(session, speaker.photo)
    session.delete(speaker)
    detail = Message("with_descriptions", name=speaker.name) if erase_descriptions else speaker.name
    audit(session, "speaker.delete", speaker.id, detail)


def _erase_descriptions(session: Session, speaker: Speaker) -> None:
    theirs = select(Show.analysis_id, Segment.position).join(Segment.show)
    theirs = theirs.where(Segment.speaker_id == speaker.id, Segment.position.is_not(None))
    positions = defaultdict(list)
    for analysis_id, position in session.execute(theirs):
        positions[analysis_id or 0].append(position or 0)
    announce(session, SpeakerErased(speaker.id, positions))


def merge_speakers(session: Session, target_id: int, source_id: int) -> Speaker:
    """The target gets the source's samples, segments and reviews, and keeps its own name."""
    if source_id == target_id:
        raise Invalid("Choose two different speakers to merge.", field="source_id")
    scan = scan_models(session, [target_id, source_id])
    lock_archive(session)
    target, source = fetch(session, Speaker, target_id), fetch(session, Speaker, source_id)
    # "Not the one but the other" no longer says that anything was wrong.
    between = (
        Review.speaker_id.in_([source_id, target_id]),
        Review.rejected_speaker_id.in_([source_id, target_id]),
    )
    session.execute(update(Review).where(*between).values(rejected_speaker_id=None))
    announce(session, SpeakersMerged(source.id, target.id))
    writing.hand_over(session, source.id, target.id)
    for column in (Review.speaker_id, Review.rejected_speaker_id, Review.prior_speaker_id):
        session.execute(update(Review).where(column == source.id).values({column: target.id}))
    session.execute(update(Sample).filter_by(like_speaker_id=source.id).values(like_speaker_id=target.id))
    for sample in [*source.samples, *target.samples]:
        give_sample(session, sample, target)
    taken = [days(spell) for spell in target.memberships]
    target.memberships += [
        Membership(group=spell.group, first_day=spell.first_day, last_day=spell.last_day)
        for spell in source.memberships
        if all(last < days(spell)[0] or first > days(spell)[1] for first, last in taken)
    ]
    if target.photo:
        discard(session, source.photo)
    target.role, target.photo = target.role or source.role, target.photo or source.photo
    drop_model(session, source, scan)
    drop_model(session, target, scan)
    session.delete(source)
    audit(session, "speaker.merge", target.id, Message("merged_into", source=source.name, target=target.name))
    session.flush()
    return target
