import numpy as np
import pytest

from app.archive.tables.archive import lock_archive
from app.archive.tables.shows import Analysis
from app.core.database import transaction
from app.pipeline.analysis.grouping import Neighbours
from celebvoices.base.arrays import unit
from celebvoices.voices.description import METHOD, Description, Segment


@pytest.fixture
def voices():
    return unit(np.random.default_rng(1).normal(size=(60, 192))).astype(np.float32)


def voice_ids(centres):
    """Add a show in which each of these voices speaks for 10 s."""
    count = len(centres)
    segments = tuple(Segment(10_000 * n, 10_000 * (n + 1), n, "f") for n in range(count))
    show = Description(
        "neural", "m", 0, segments, np.full(count, 10.0), np.zeros(count, bool), unit(centres), None
    )
    analysis = Analysis(
        engine="neural", model="m", method=METHOD, file="", duration_ms=0, has_video=False, track=1
    )
    neighbours = Neighbours(show)
    with transaction() as session:
        lock_archive(session)
        neighbours.group(session, analysis)
        session.add(analysis)
        return [voice_id for _, voice_id in analysis.voices]


def test_strangers_of_one_studio_are_not_one_voice(client, voices):
    people = voices[:20] + 1.35 * voices[-1]  # they meet at a cosine of 0.65
    first, second = voice_ids(people[:10]), voice_ids(people[9:])
    assert second[0] == first[9]
    assert len({*first, *second}) == 20


def test_a_group_does_not_drift_from_one_person_to_another(client, voices):
    steps = [np.cos(angle) * voices[0] + np.sin(angle) * voices[1] for angle in (0, 0.65, 1.3)]
    ids = [voice_ids(np.array([step, *voices[10 * n :][:10]]))[0] for n, step in enumerate(steps, 1)]
    assert ids[0] == ids[1] != ids[2]
