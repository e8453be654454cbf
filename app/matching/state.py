"""The archive's engine and threshold, and what matching still has to catch up with."""

from dataclasses import dataclass, replace

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from app.database import lock
from app.jobs import Job, enqueue
from app.jobs.models import ACTIVE
from app.matching.models import Archive, GalleryChange
from app.settings import get_settings
from app.shows.models import Show
from app.speakers.models import Sample, Speaker
from app.storage import discard, stored
from celebvoices.base.errors import ModelMismatch
from celebvoices.base.options import EngineName, EngineOptions
lazy from app.matching.sway import note_swayed_rows
lazy from celebvoices.matching.calibration import crowding
lazy from celebvoices.runtime.networks import choose_engine

UPGRADE = "celebvoices upgrade"
FEW_SHOWS = 20
"""So few are simply matched one by one, and their names come with all their scores."""


def get_archive(session: Session) -> Archive:
    return session.get(Archive, 1, populate_existing=True) or Archive(id=1, version=0)


def lock_archive(session: Session) -> Archive:
    """Take the turn to change shows, speakers or segments. Read what is to be changed only after this."""
    lock(session, "archive")
    session.add(archive := get_archive(session))
    session.flush()
    return archive


def engine_options(archive: Archive) -> EngineOptions:
    """The settings, with the threshold that was retuned from the reviews if there is one."""
    options = get_settings().engine_options
    if (named := archive.named_confidence) is None:
        return options
    suggested = min(options.suggested_confidence, named)
    return replace(options, named_confidence=named, suggested_confidence=suggested, score_threshold=None)


def settle_engine(session: Session) -> EngineName:
    """The archive's engine. The settings choose it only until a worker has begun to describe something."""
    archive = get_archive(session)
    if archive.engine and archive.model:
        return archive.engine
    chosen = choose_engine(get_settings().engine, get_settings().models)
    archive = lock_archive(session)
    if not (archive.engine and archive.model):
        archive.engine = chosen
    return archive.engine


def require_model(archive: Archive, engine: str, model: str) -> None:
    """Refuse a description that cannot be compared with the archive's. The first one sets the model."""
    if archive.engine != engine or archive.model not in (None, model):
        raise ModelMismatch(
            f"This archive is analysed with {archive.model or archive.engine}, but the worker runs {model}. "
            f"Restore the worker's settings, or run `{UPGRADE}` to analyse the archive again."
        )
    archive.model = model


def engine_notice(session: Session) -> str | None:
    """What users should know about the engine, at start and on the pages."""
    if get_archive(session).engine == "classic":
        return (
            "This archive uses the classic engine, which finds far fewer appearances than the neural one. "
            f"To switch, keeping every review, run `{UPGRADE}`."
        )
    if get_archive(session).engine == "neural" and get_settings().engine == "classic":
        return "This archive was analysed with the neural engine, and keeps it despite CELEBVOICES_ENGINE."
    return None


def request_matching(session: Session) -> None:
    enqueue(session, "match")


def note_change(
    session: Session, speaker_id: int | None = None, former_model_file: str | None = None
) -> None:
    """Have the archive matched again: where this speaker's model matters, or else everywhere."""
    lock_archive(session).version += 1
    session.add(GalleryChange(speaker_id=speaker_id, former_model_file=former_model_file))
    request_matching(session)


def needs_sweep(session: Session) -> bool:
    """Whether a change is followed through the evidence matrix."""
    analysed = select(Show.id).where(Show.analysis_id.is_not(None)).offset(FEW_SHOWS).limit(1)
    return get_archive(session).engine == "neural" and session.scalar(analysed) is not None


def note_headcount(session: Session, change: int) -> None:
    """Call before a speaker gains (1) or loses (-1) a model: at certain numbers, every confidence moves."""
    enrolled = session.scalar(select(func.count(Speaker.model_file))) or 0
    if crowding(enrolled) != crowding(enrolled + change):
        note_change(session)


def erase_models(session: Session, speaker_id: int, model_file: str | None) -> None:
    """Erase a speaker's model, and former ones that matching still holds, and take back what they decided."""
    files = [model_file] if model_file else []
    note_headcount(session, -len(files))
    for change in session.scalars(select(GalleryChange).filter_by(speaker_id=speaker_id)):
        if change.former_model_file and not change.is_rows:
            files.append(change.former_model_file)
            change.former_model_file = None
    discard(session, *files)
    if not files:
        note_change(session, speaker_id)
    elif needs_sweep(session) and all(stored(name).is_file() for name in files):
        note_change(session, speaker_id, note_swayed_rows(files))
    else:
        note_change(session)


@dataclass(frozen=True)
class MatchingState:
    pending: bool
    """Earlier shows may yet gain or lose names."""
    progress: float
    error: str | None


ENROLLING = exists().where(Sample.status == "queued")
_MATCHING = (Job.kind == "match") & (Job.subject_id == 0)
_WORK_LEFT = select(
    select(func.max(Job.progress)).where(_MATCHING, Job.status.in_(ACTIVE)).scalar_subquery(),
    ENROLLING,
    exists().select_from(GalleryChange) | exists().where(Show.needs_matching),
)


def matching_state(session: Session) -> MatchingState:
    progress, is_enrolling, is_behind = session.execute(_WORK_LEFT).one()
    if progress is not None or is_enrolling:
        return MatchingState(True, progress or 0.0, None)
    if not is_behind:
        return MatchingState(False, 1.0, None)
    job = session.scalar(select(Job).where(_MATCHING).order_by(Job.id.desc()).limit(1))
    cause = (job and job.cause) or "Start it again."
    return MatchingState(True, 0.0, f"Matching stopped before it was done. {cause}")
