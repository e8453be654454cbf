"""The archive's voiceprints as two matrices of bytes, which a scan reads in about a second.

Rows are added at the end, under `lock_archive` and before the commit that refers to them. Those of a deleted
analysis are overwritten with zeros, and `compaction` uses them again.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute, Session

from app.archive.tables.archive import lock_archive
from app.archive.tables.shows import Analysis
from app.core.database import after_commit, transaction
from app.core.settings import get_settings
from app.core.storage import stored
from celebvoices.matching.evidence import EVIDENCE_WIDTH, evidence
from celebvoices.voices.description import METHOD, VOICEPRINT_SIZE, Description

type Rows = NDArray[np.int8]
BLOCK_ROWS = 32_768
ANALYSES_A_TURN = 50
_END = Analysis.first_row + Analysis.row_count


@dataclass(frozen=True, eq=False)
class Matrix:
    name: str
    width: int
    first: InstrumentedAttribute[int | None]
    count: InstrumentedAttribute[int]
    """The columns that give an analysis's rows."""

    @property
    def path(self) -> Path:
        return get_settings().folder("matrices") / f"{self.name}-{self.width}.int8"

    def __len__(self) -> int:
        return self.path.stat().st_size // self.width if self.path.exists() else 0

    def in_use(self, session: Session) -> int:
        """How far committed analyses reach into it."""
        last = select(self.first + self.count).where(self.first.is_not(None)).order_by(self.first.desc())
        return session.scalar(last.limit(1)) or 0

    def append(self, rows: Rows, in_use: int) -> int:
        """Gives the first new row's number. Rows past those `in_use` belong to nothing, and are blanked."""
        self.blank(in_use, len(self) - in_use)
        self.write(first := max(len(self), in_use), rows)
        return first

    def write(self, first: int, rows: Rows) -> None:
        self.path.touch()
        with self.path.open("r+b") as file:
            file.seek(first * self.width)
            file.write(rows.tobytes())
            file.flush()
            os.fsync(file.fileno())

    def blank(self, first: int, count: int) -> None:
        stop = min(first + count, len(self))
        for start in range(first, stop, BLOCK_ROWS):
            self.write(start, np.zeros((min(BLOCK_ROWS, stop - start), self.width), np.int8))

    def read(self, first: int, count: int) -> Rows:
        """Rows past the file's end are zeros: it may have been compacted meanwhile."""
        rows = np.zeros((count, self.width), np.int8)
        with self.path.open("rb", buffering=0) as file:
            file.seek(first * self.width)
            file.readinto(rows.data)
        return rows

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Rows]]:
        """Each block with its first row's number. One at a time keeps the process small."""
        stop = len(self) if stop is None else stop
        for first in range(start, stop, BLOCK_ROWS):
            yield first, self.read(first, min(BLOCK_ROWS, stop - first))


EVIDENCE = Matrix(f"segments-{METHOD}", EVIDENCE_WIDTH, Analysis.first_row, Analysis.row_count)
"""Each method has its own, since what a row means may change. It is made from the descriptions, in order."""
CENTRES = Matrix("voices", VOICEPRINT_SIZE, Analysis.first_centre, Analysis.centre_count)


def remove_earlier_evidence() -> None:
    """Nothing reads an earlier release's matrix, and no erasure would reach the voiceprints in it."""
    for path in set(EVIDENCE.path.parent.glob("segments-*.int8")) - {EVIDENCE.path}:
        path.unlink(missing_ok=True)


def _lacking_evidence(session: Session, limit: int | None = None) -> list[tuple[int, int, str]]:
    """The first row, row count and description of the analyses past the file's end, in order."""
    lacking = select(Analysis.first_row, Analysis.row_count, Analysis.file).where(len(EVIDENCE) < _END)
    found = session.execute(lacking.order_by(Analysis.first_row).limit(limit))
    return [(first or 0, count, file) for first, count, file in found]


def _read_evidence(count: int, file: str) -> Rows:
    try:
        return evidence(Description.load(stored(file), statistics=False))
    except OSError, EOFError, ValueError, BadZipFile:  # one lost description must not hold up the rest
        return np.zeros((count, EVIDENCE_WIDTH), np.int8)


def restore_evidence(progress: Callable[[], object] = lambda: None) -> None:
    """Make the rows that the file lacks, which after an upgrade is all of them, in short turns at writing."""
    while True:
        progress()
        with transaction() as session:
            if not (lacking := _lacking_evidence(session, ANALYSES_A_TURN)):
                return
            made = {file: _read_evidence(count, file) for _, count, file in lacking}
            lock_archive(session)
            # An erasure gives a description a new name, so what was read before one is not written.
            for first, _, file in _lacking_evidence(session, ANALYSES_A_TURN):
                if file not in made:
                    break
                EVIDENCE.write(first, made[file])


def append_evidence(session: Session, description: Description) -> int:
    """Gives the first new row's number. The archive must be locked."""
    for first, count, file in _lacking_evidence(session):
        EVIDENCE.write(first, _read_evidence(count, file))
    return EVIDENCE.append(evidence(description), EVIDENCE.in_use(session))


def comparable_rows(session: Session, model: str | None) -> NDArray[np.bool_]:
    """Which rows of `EVIDENCE` are in use and were made by this model. Call it before writing."""
    restore_evidence()
    comparable = np.zeros(EVIDENCE.in_use(session), bool)
    for first, count in session.execute(
        select(Analysis.first_row, Analysis.row_count).filter_by(model=model)
    ):
        comparable[first:][:count] = True
    return comparable


def blank_analysis(session: Session, analysis: Analysis) -> None:
    if analysis.first_row is not None:
        after_commit(session, partial(EVIDENCE.blank, analysis.first_row, analysis.row_count))
    if analysis.first_centre is not None:
        after_commit(session, partial(CENTRES.blank, analysis.first_centre, analysis.centre_count))
