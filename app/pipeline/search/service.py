"""Who speaks most in a clip, and which of the archive's segments sound like them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.descriptions.matrices import EVIDENCE, comparable_rows
from app.archive.segments.decisions import Decision
from app.archive.tables.archive import get_archive
from app.archive.tables.segments import Segment
from app.core.database import transaction
from app.jobs import Run
from app.pipeline.engine.choice import require_model, require_neural
from app.pipeline.engine.gallery import load_gallery
from app.pipeline.engine.loading import listen, load_engine
from app.pipeline.matching.one_show import as_decision
from celebvoices.base.errors import NotEnoughSpeech
from celebvoices.base.messages import Message
from celebvoices.matching.evidence import evidence, similarity

MOST_HITS = 200
LEAST_SIMILARITY = 0.4
"""Just under the voiceprint score at which the same person and a stranger are equally likely."""


def find_segments(session: Session, voiceprint: NDArray[np.float32], model: str) -> list[tuple[int, float]]:
    """The ids of the segments in this voice, with their voiceprint scores; the closest first."""
    compactions, comparable = get_archive(session).compactions, comparable_rows(session, model)
    cosines = np.zeros(len(comparable), np.float32)
    for first, block in EVIDENCE.blocks(stop=len(comparable)):
        cosines[first : first + len(block)] = similarity(block, voiceprint)
    alike = np.flatnonzero(comparable & (cosines >= LEAST_SIMILARITY))
    closest = alike[np.argsort(-cosines[alike])[:MOST_HITS]].tolist()
    found = session.execute(select(Segment.id, Segment.evidence_row).where(Segment.evidence_row.in_(closest)))
    hits = [(segment_id, round(float(cosines[row]), 3)) for segment_id, row in found]
    if get_archive(session).compactions != compactions:
        return find_segments(session, voiceprint, model)
    return sorted(hits, key=lambda hit: (-hit[1], hit[0]))[:MOST_HITS]


class Found(NamedTuple):
    speakers: list[Decision]
    """The likeliest first."""
    hits: list[tuple[int, float]]


def search_by_voice(run: Run, file: str, filename: str) -> Found:
    engine = load_engine()
    with transaction() as session:
        require_neural(session)
        require_model(get_archive(session), engine.name, engine.model)
        session.expunge_all()
    description = engine.analyse(listen(run, file))
    voice, longest_ms = max(description.heard_ms().items(), key=lambda item: item[1], default=(0, 0))
    if longest_ms < 1000:
        raise NotEnoughSpeech(Message("clip_too_short", filename=filename))
    theirs = [n for n, segment in enumerate(description.segments) if segment.voice == voice]
    current = load_gallery()
    matches = current.matcher.decide(evidence(description)[theirs], current.gallery)
    best = {
        d.speaker_id: d for d in sorted(map(as_decision, matches), key=lambda d: d.confidence) if d.speaker_id
    }
    with transaction() as session:
        hits = find_segments(session, description.voice_centres()[voice], description.model)
    return Found(sorted(best.values(), key=lambda decision: -decision.confidence), hits)
