"""Every form decodes to the master's sound at the master's times, and its playback copy agrees."""

import numpy as np
import pytest

from celebvoices.media.decode import Audio
from celebvoices.media.encode import write_playback_copy
from celebvoices.media.probe import probe
from tests.recordings import FORMS, PICTURE_PERIOD, picture_time, plain_sound, sound_time

MOMENTS = (4, 14, 21)


@pytest.fixture(scope="module")
def original(master):
    return plain_sound(master)


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.filename)
def test_a_form_keeps_the_masters_sound_and_times(form, master, original, tmp_path):
    path, copy = form.write(master, tmp_path), tmp_path / "copy.mp4"
    audio = Audio(path)
    analysed = np.concatenate(list(audio))
    write_playback_copy(path, copy, audio.track.number)
    played, media = plain_sound(copy), probe(copy)

    assert not audio.notes
    assert audio.seconds == pytest.approx(24, abs=0.2)
    for second in MOMENTS:
        if not (form.silent and form.silent[0] <= second < form.silent[1]):
            found, level = sound_time(analysed, original, second)
            assert found == pytest.approx(second, abs=0.1)
            assert 0.45 < level < 1.1
            assert sound_time(played, original, second)[0] == pytest.approx(found, abs=0.01)
    assert [track.codec for track in media.tracks] == ["aac"]
    assert (media.video is not None) == form.has_picture
    if media.video:
        assert (media.video.codec, media.video.pixel_format) == ("h264", "yuv420p")
        assert not media.video.interlaced
        assert picture_time(copy, found) == pytest.approx(second % PICTURE_PERIOD, abs=0.1)
