import numpy as np
import pytest

from celebvoices.base.arrays import unit
from celebvoices.base.recording import scratch_recording
from celebvoices.segmentation.changes import place_changes
from celebvoices.segmentation.chunks import Chunk


def placed(tracks, second_voice_from):
    """Four chunks, cut at 400 between two voices. The sound changes at 470."""

    def hear(spans):
        frames = np.concatenate([np.arange(*span) for span in spans])
        return unit(np.bincount(frames >= second_voice_from, minlength=2).astype(float))

    noise = np.random.default_rng(2).normal(0, 0.02, 800 * 160)
    noise[470 * 160 :] = np.convolve(noise, np.ones(6), "same")[470 * 160 :]
    spans = [[(start, start + 200)] for start in range(0, 800, 200)]
    chunks = [Chunk(track, own, own, False) for track, own in zip(tracks, spans, strict=True)]
    with scratch_recording() as recording:
        recording.append(noise)
        vectors = np.array(list(map(hear, spans)))
        moved = place_changes(chunks, vectors, np.array([0, 0, 1, 1]), recording, hear, map)
    assert moved[1].spans[-1][1] == moved[2].spans[0][0]
    return moved[2].spans[0][0]


@pytest.mark.parametrize("tracks", [[0, 0, 0, 0], [0, 0, 1, 1]], ids=["missed", "early"])
def test_a_change_moves_to_where_the_sound_changes(tracks):
    assert placed(tracks, second_voice_from=470) == pytest.approx(470, abs=4)


def test_a_new_sound_in_the_same_voice_does_not_draw_the_change():
    assert placed([0, 0, 0, 0], second_voice_from=400) == pytest.approx(400, abs=35)
