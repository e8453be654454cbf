"""Search by voice: who speaks most in a clip, and which of the archive's segments sound like them."""

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.database import transaction
from app.jobs import Run
from app.matching.gallery import load_engine, load_roster
from app.matching.matrices import EVIDENCE, comparable_rows
from app.matching.one_show import as_decision
from app.matching.state import get_archive, require_model
from app.segments.models import Segment
from app.speakers.enrolment import listen
from app.storage import discard
from app.voices.models import VoiceSearch
from app.voices.service import require_neural
from celebvoices.base.errors import NotEnoughSpeech
from celebvoices.matching.evidence import evidence, similarity

MOST_HITS = 200
LEAST_SIMILARITY = 0.4
"""Just under the voiceprint score at which the same person and a stranger are equally likely."""


def search_by_voice(run: Run, search_id: int) -> None:
    engine = load_engine()
    with transaction() as session:
        require_neural(session)
        require_model(get_archive(session), engine.name, engine.model)
        search = session.get(VoiceSearch, search_id)
        session.expunge_all()
    if search is None or search.status != "queued":
        return
    description = engine.analyse(listen(run, search.file))
    voice, longest_ms = max(description.heard_ms().items(), key=lambda item: item[1], default=(0, 0))
    if longest_ms < 1000:
        raise NotEnoughSpeech(f"{search.filename} has under a second of speech. Choose a longer clip.")
    theirs = [n for n, segment in enumerate(description.segments) if segment.voice == voice]
    roster = load_roster()
    matches = roster.matcher.decide(evidence(description)[theirs], roster.gallery)
    best = {
        d.speaker_id: d for d in sorted(map(as_decision, matches), key=lambda d: d.confidence) if d.speaker_id
    }
    with transaction() as session:
        hits = find_segments(session, description.voice_centres()[voice], description.model)
    with run.publish() as session:
        search = session.get_one(VoiceSearch, search_id)
        search.speakers = [list(d[:3]) for d in sorted(best.values(), key=lambda d: -d.confidence)]
        search.status, search.hits = "ready", hits
        discard(session, search.file)


def find_segments(session: Session, voiceprint: NDArray[np.float32], model: str) -> list[tuple[int, float]]:
    """The ids of the segments in this voice, with their voiceprint scores; the closest first."""
    comparable = comparable_rows(session, model)
    cosines = np.zeros(len(comparable), np.float32)
    for first, block in EVIDENCE.blocks(stop=len(comparable)):
        cosines[first : first + len(block)] = similarity(block, voiceprint)
    alike = np.flatnonzero(comparable & (cosines >= LEAST_SIMILARITY))
    closest = alike[np.argsort(-cosines[alike])[:MOST_HITS]].tolist()
    found = session.execute(select(Segment.id, Segment.evidence_row).where(Segment.evidence_row.in_(closest)))
    hits = [(segment_id, round(float(cosines[row]), 3)) for segment_id, row in found]
    return sorted(hits, key=lambda hit: (-hit[1], hit[0]))[:MOST_HITS]
