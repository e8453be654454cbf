"""Which engine, model and threshold the archive goes by."""

from dataclasses import replace

from sqlalchemy.orm import Session

from app.archive.tables.archive import UPGRADE, Archive, get_archive, lock_archive
from app.core.errors import Conflict
from app.core.settings import get_settings
from celebvoices.base.errors import ModelMismatch
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineName, EngineOptions
lazy from celebvoices.runtime.networks import choose_engine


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
            Message(
                "worker_of_other_model",
                archive=archive.model or archive.engine,
                worker=model,
                command=UPGRADE,
            )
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


def require_neural(session: Session) -> None:
    if get_archive(session).engine == "classic":
        raise Conflict(Message("needs_neural", command=UPGRADE))
