"""Which segments a speaker model had a say in, noted so that the model itself can be erased at once."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from zipfile import BadZipFile

from sqlalchemy import select
from sqlalchemy.orm import Session
lazy import numpy as np

from app.archive.tables.archive import GalleryChange, get_archive
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Speaker
from app.core.storage import store, stored
lazy from app.archive.descriptions.matrices import EVIDENCE
lazy from celebvoices.base.arrays import Integers
lazy from celebvoices.matching.evidence import contested
lazy from celebvoices.matching.gallery import Gallery, SpeakerModel

FEW_SHOWS = 20
"""So few are simply matched one by one, and their names come with all their scores."""


def needs_sweep(session: Session) -> bool:
    """Whether a change is followed through the evidence matrix."""
    analysed = select(Show.id).where(Show.analysis_id.is_not(None)).offset(FEW_SHOWS).limit(1)
    return get_archive(session).engine == "neural" and session.scalar(analysed) is not None


@dataclass(frozen=True)
class Scan:
    """The rows of `EVIDENCE` that some models contest. It is made before the archive is locked."""

    rows: Mapping[str, Integers]
    """By the model's file."""
    end: int
    """How far it looked."""
    compactions: int

    def save(self, session: Session, files: Collection[str]) -> str | None:
        """A file of the numbers of these models' rows, and of those added since. None if it cannot tell.

        The numbers tell nothing of the voice. The archive must be locked.
        """
        if not self.rows.keys() >= set(files) or get_archive(session).compactions != self.compactions:
            return None
        since = np.arange(self.end, EVIDENCE.in_use(session))
        numbers = np.concatenate([since, *(self.rows[name] for name in files)])
        return store("matrices", ".npy", lambda path: np.save(path, numbers))


def scan_models(session: Session, speaker_ids: Collection[int | None]) -> Scan:
    """For these speakers' models, and former ones that matching still holds."""
    if not speaker_ids or not needs_sweep(session):
        return Scan({}, 0, 0)
    present = select(Speaker.model_file).where(Speaker.id.in_(speaker_ids))
    former = select(GalleryChange.former_model_file).where(GalleryChange.speaker_id.in_(speaker_ids))
    compactions, end, rows = get_archive(session).compactions, len(EVIDENCE), {}
    for name in session.scalars(present.union(former)).all():
        # A model that has just been replaced, or is damaged, has the whole archive matched instead.
        with suppress(FileNotFoundError, EOFError, BadZipFile):
            if name and name.endswith(".npz"):
                gallery = Gallery({0: SpeakerModel.load(stored(name))})
                found = (
                    at + np.flatnonzero(contested(block, gallery)) for at, block in EVIDENCE.blocks(0, end)
                )
                rows[name] = np.concatenate([np.empty(0, int), *found])
    return Scan(rows, end, compactions)


def read_contested_rows(name: str) -> Integers:
    return np.asarray(np.load(stored(name)))
