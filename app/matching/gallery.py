"""What a worker keeps loaded: the engine, and the enrolled speakers as of one version of the archive."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from zipfile import BadZipFile

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.database import transaction
from app.jobs import Run
from app.matching.models import Archive
from app.matching.rebuilding import replace_lost_models
from app.matching.state import engine_options, get_archive, lock_archive, settle_engine
from app.settings import get_settings
from app.speakers.models import Speaker
from app.storage import stored
from celebvoices.base.options import EngineName, EngineOptions
from celebvoices.matching.gallery import Gallery, SpeakerModel
from celebvoices.matching.matcher import Matcher
lazy from celebvoices.voices.engine import Engine

_LOST = (FileNotFoundError, EOFError, BadZipFile)
_loading = Lock()
matcher_for = lru_cache(maxsize=1)(Matcher)


class Outdated(Exception):
    """The archive changed while something was being worked out from it. Work it out again."""


@lru_cache(maxsize=1)
def _engine(name: EngineName, options: EngineOptions) -> Engine:
    return Engine(name, options)


def load_engine() -> Engine:
    with _loading:
        with transaction() as session:
            name = settle_engine(session)
        return _engine(name, get_settings().engine_options)


@contextmanager
def writing_turn(run: Run) -> Iterator[tuple[Session, Archive]]:
    """A job's write transaction. It locks the archive before the job, as requests do, so none deadlock."""
    with transaction() as session:
        archive = lock_archive(session)
        run.hold(session)
        yield session, archive
    run.progress()


_models: dict[Path, SpeakerModel] = {}


def load_model(name: str) -> SpeakerModel:
    return _models.get(stored(name)) or SpeakerModel.load(stored(name)).deciding_part()


@dataclass(frozen=True)
class Roster:
    """All that decides a match."""

    version: int
    engine: EngineName | None
    model: str | None
    matcher: Matcher
    speakers: Mapping[int, SpeakerModel]
    files: Mapping[int, str]

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.speakers)

    def whole_models(self, speaker_ids: Container[int | None]) -> Gallery:
        """These speakers, for every classifier."""
        try:
            return Gallery(
                {n: SpeakerModel.load(stored(name)) for n, name in self.files.items() if n in speaker_ids}
            )
        except _LOST:
            _models.clear()
            raise Outdated from None

    def require_current(self, archive: Archive) -> None:
        if archive.version != self.version:
            raise Outdated


def load_roster() -> Roster:
    """A speaker whose model is missing or damaged is left out, until that has been built again."""
    global _models
    with transaction() as session:
        archive = get_archive(session)
        version, engine, model, options = (
            archive.version,
            archive.engine,
            archive.model,
            engine_options(archive),
        )
        enrolled = select(Speaker.id, Speaker.model_file).where(Speaker.model_file.is_not(None))
        files = {speaker_id: str(name) for speaker_id, name in session.execute(enrolled.order_by(Speaker.id))}
    speakers, lost = {}, {}
    for speaker_id, name in files.items():
        try:
            speakers[speaker_id] = load_model(name)
        except _LOST:
            lost[speaker_id] = name
    if lost:
        replace_lost_models(lost)
        return load_roster()
    _models = {stored(files[speaker_id]): model for speaker_id, model in speakers.items()}
    return Roster(version, engine, model, matcher_for(options), speakers, files)
