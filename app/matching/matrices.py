"""The archive's voiceprints as two memory-mapped matrices of bytes, which a scan reads in about a second.

Rows are only ever added at the end, under `lock_archive` and before the commit that refers to them. Rows of
a deleted analysis are overwritten with zeros.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.database import after_commit
from app.settings import get_settings
from app.shows.models import Analysis
from app.storage import stored
from celebvoices.description import VOICEPRINT_SIZE, Description
from celebvoices.neural.evidence import EVIDENCE_WIDTH, evidence

type Rows = NDArray[np.int8]
BLOCK_ROWS = 32_768


@dataclass(frozen=True)
class Matrix:
    name: str
    width: int

    @property
    def path(self) -> Path:
        return get_settings().folder("matrices") / f"{self.name}-{self.width}.int8"

    def __len__(self) -> int:
        return self.path.stat().st_size // self.width if self.path.exists() else 0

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

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Rows]]:
        """Each block with its first row's number. Mapping one at a time keeps the process small."""
        stop = len(self) if stop is None else stop
        for first in range(start, stop, BLOCK_ROWS):
            shape = (min(BLOCK_ROWS, stop - first), self.width)
            yield first, np.asarray(np.memmap(self.path, np.int8, "r", first * self.width, shape))


EVIDENCE = Matrix("segments", EVIDENCE_WIDTH)
CENTRES = Matrix("voices", VOICEPRINT_SIZE)


def evidence_in_use(session: Session) -> int:
    """How far committed analyses reach into `EVIDENCE`. Rows that the file has lost are made again."""
    end = Analysis.first_row + Analysis.row_count
    in_use = session.scalar(select(func.max(end))) or 0
    if in_use > (kept := len(EVIDENCE)):
        for analysis in session.scalars(select(Analysis).where(end > kept).order_by(Analysis.first_row)):
            rows = np.zeros((analysis.row_count, EVIDENCE_WIDTH), np.int8)
            if stored(analysis.file).is_file():
                rows = evidence(Description.load(stored(analysis.file), statistics=False))
            EVIDENCE.write(analysis.first_row or 0, rows)
    return in_use


def centres_in_use(session: Session) -> int:
    placed = select(Analysis.first_centre, Analysis.voices).where(Analysis.first_centre.is_not(None))
    last = session.execute(placed.order_by(Analysis.first_centre.desc()).limit(1)).first()
    return (last[0] or 0) + len(last[1]) if last else 0


def comparable_rows(session: Session, model: str | None) -> NDArray[np.bool_]:
    """Which rows of `EVIDENCE` are in use and were made by this model."""
    comparable = np.zeros(evidence_in_use(session), bool)
    for first, count in session.execute(
        select(Analysis.first_row, Analysis.row_count).filter_by(model=model)
    ):
        comparable[first:][:count] = True
    return comparable


def blank_analysis(session: Session, analysis: Analysis) -> None:
    if analysis.first_row is not None:
        after_commit(session, partial(EVIDENCE.blank, analysis.first_row, analysis.row_count))
    if analysis.first_centre is not None:
        after_commit(session, partial(CENTRES.blank, analysis.first_centre, len(analysis.voices)))
