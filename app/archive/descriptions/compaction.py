"""Shortening the matrices: the last analyses move into the rows that deleted ones have left.

    aaa....bb.cccdd  ->  aaadd..bb.ccc      ccc fits no gap, and stays

Only rows of zeros are used again or cut off. Any others may be about to be blanked, and live ones with them.
"""

import os
from functools import partial
from itertools import pairwise

from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import Session

from app.archive.descriptions.matrices import EVIDENCE, Matrix
from app.archive.tables.archive import GalleryChange, lock_archive
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Analysis
from app.core.database import after_commit, transaction

MOST_WASTE = 0.1
ANALYSES_AT_ONCE = 50


def compact(matrix: Matrix) -> None:
    """In short transactions, and only once it is worth it."""
    with transaction() as session:
        used = session.scalar(select(func.sum(matrix.count))) or 0
    is_wasteful = len(matrix) - used > MOST_WASTE * len(matrix)
    while is_wasteful:
        with transaction() as session:
            archive = lock_archive(session)
            # Matching holds row numbers while it follows a change, and an upgrade may have rows yet to make.
            if session.scalar(select(exists().select_from(GalleryChange))) or len(matrix) < matrix.in_use(
                session
            ):
                return
            archive.compactions += 1
            _cut_off_end(session, matrix)
            is_wasteful = _fill_gaps(session, matrix)


def _cut_off_end(session: Session, matrix: Matrix) -> None:
    end = matrix.in_use(session)
    if not any(block.any() for _, block in matrix.blocks(end)):
        os.truncate(matrix.path, end * matrix.width)


def _fill_gaps(session: Session, matrix: Matrix) -> bool:
    """Gives whether anything moved."""
    placed = select(matrix.first, matrix.count, Analysis.id).where(matrix.first.is_not(None))
    places = [(first or 0, count, n) for first, count, n in session.execute(placed.order_by(matrix.first))]
    gaps = [range(a + count, b) for (a, count, _), (b, *_) in pairwise([(0, 0, 0), *places]) if a + count < b]
    moved = False
    for first, count, analysis_id in places[::-1][:ANALYSES_AT_ONCE]:
        fitting = (n for n, gap in enumerate(gaps) if gap.start < first and len(gap) >= count)
        found = next((n for n in fitting if not matrix.read(gaps[n].start, count).any()), None)
        if found is None:
            break
        target, gaps[found], moved = gaps[found].start, gaps[found][count:], True
        matrix.write(target, matrix.read(first, count))
        session.execute(update(Analysis).filter_by(id=analysis_id).values({matrix.first: target}))
        if matrix is EVIDENCE:
            theirs = update(Segment).where(Segment.evidence_row.between(first, first + count - 1))
            session.execute(theirs.values(evidence_row=Segment.evidence_row + (target - first)))
        after_commit(session, partial(matrix.blank, first, count))
    return moved
