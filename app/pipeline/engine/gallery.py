"""The enrolled speakers, as of one version of the archive."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from zipfile import BadZipFile

from sqlalchemy import select

from app.archive.tables.archive import Archive, get_archive
from app.archive.tables.speakers import Speaker
from app.core.database import transaction
from app.core.storage import stored
from app.pipeline.engine.choice import engine_options
from app.pipeline.engine.rebuilding import replace_lost_models
from app.pipeline.writing import Outdated
from celebvoices.base.options import EngineName
from celebvoices.matching.decision import decision_recipe
from celebvoices.matching.gallery import Gallery, SpeakerModel
from celebvoices.matching.matcher import Matcher

_LOST = (FileNotFoundError, EOFError, BadZipFile)
matcher_for = lru_cache(maxsize=1)(Matcher)


_models: dict[Path, SpeakerModel] = {}


def load_model(name: str) -> SpeakerModel:
    return _models.get(stored(name)) or SpeakerModel.load(stored(name)).deciding_part()


@dataclass(frozen=True)
class CurrentGallery:
    """All that decides a match."""

    version: int
    engine: EngineName | None
    model: str | None
    matcher: Matcher
    speakers: Mapping[int, SpeakerModel]
    files: Mapping[int, str]
    recipe: str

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


def load_gallery() -> CurrentGallery:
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
        return load_gallery()
    _models = {stored(files[speaker_id]): model for speaker_id, model in speakers.items()}
    return CurrentGallery(
        version, engine, model, matcher_for(options), speakers, files, decision_recipe(options)
    )
