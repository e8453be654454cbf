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
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.database import after_commit
from app.errors import Conflict
from app.settings import get_settings
from app.shows.models import Analysis
from celebvoices.description import VOICEPRINT_SIZE
from celebvoices.neural.evidence import EVIDENCE_WIDTH

Rows = NDArray[np.int8]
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

    def append(self, rows: Rows) -> int:
        """Gives the number of the first new row."""
        self.write(first := len(self), rows)
        return first

    def write(self, first: int, rows: Rows) -> None:
        self.path.touch()
        with self.path.open("r+b") as file:
            file.seek(first * self.width)
            file.write(rows.tobytes())
            file.flush()
            os.fsync(file.fileno())

    def blank(self, first: int, count: int) -> None:
        self.write(first, np.zeros((count, self.width), np.int8))

    def blocks(self, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Rows]]:
        """Each block with its first row's number. Mapping one at a time keeps the process small."""
        stop = len(self) if stop is None else stop
        for first in range(start, stop, BLOCK_ROWS):
            shape = (min(BLOCK_ROWS, stop - first), self.width)
            yield first, np.asarray(np.memmap(self.path, np.int8, "r", first * self.width, shape))


EVIDENCE = Matrix("segments", EVIDENCE_WIDTH)
CENTRES = Matrix("voices", VOICEPRINT_SIZE)


def comparable_rows(session: Session, model: str | None) -> NDArray[np.bool_]:
    """Which rows of `EVIDENCE` are in use and were made by this model."""
    placed = (
        select(Analysis.first_row, Analysis.row_count).filter_by(model=model).where(Analysis.row_count > 0)
    )
    spans = [(first or 0, count) for first, count in session.execute(placed)]
    comparable = np.zeros(len(EVIDENCE), bool)
    for first, count in spans:
        if first + count > len(comparable):
            raise Conflict(f"{EVIDENCE.path} is missing or cut short. Restore it from a backup.")
        comparable[first : first + count] = True
    return comparable


def blank_analysis(session: Session, analysis: Analysis) -> None:
    if analysis.first_row is not None:
        after_commit(session, partial(EVIDENCE.blank, analysis.first_row, analysis.row_count))
    if analysis.first_centre is not None:
        after_commit(session, partial(CENTRES.blank, analysis.first_centre, len(analysis.voices)))
