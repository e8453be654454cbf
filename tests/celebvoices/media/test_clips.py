import subprocess

import numpy as np
import pytest

from celebvoices.base.errors import MediaError
from celebvoices.media.clips import Cut, cut_clip, join_reel
from celebvoices.media.decode import Audio
from celebvoices.media.encode import extract_sample, write_playback_copy
from celebvoices.media.pictures import save_frame
from celebvoices.media.probe import probe
from tests.recordings import ffmpeg, picture_time, plain_sound, sound_time


@pytest.fixture(scope="module")
def copies(master, tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    write_playback_copy(master, folder / "video.mp4")
    write_playback_copy(master, folder / "sound.mp4", picture=False)
    return folder / "video.mp4", folder / "sound.mp4"


def test_a_clip_starts_and_ends_where_asked(copies, master, tmp_path):
    cut_clip(copies[0], clip := tmp_path / "clip.mp4", 13.48, 15.48)
    assert probe(clip).seconds == pytest.approx(2, abs=0.04)
    assert sound_time(plain_sound(clip), plain_sound(master), 14)[0] == pytest.approx(0.52, abs=0.01)
    assert picture_time(clip, 0) == pytest.approx(1.48, abs=0.05)


def test_a_clip_long_after_a_key_frame_holds_its_sound_and_picture_to_the_end(master, tmp_path):
    ffmpeg(
        "-i", master, "-preset ultrafast -g 999 -sc_threshold 0 -aac_coder fast", copy := tmp_path / "c.mp4"
    )
    cut_clip(copy, clip := tmp_path / "clip.mp4", 18, 23)
    assert sound_time(plain_sound(clip), plain_sound(master), 21) == pytest.approx((3, 1), abs=0.1)
    assert picture_time(clip, 4.8) == pytest.approx(2.8, abs=0.05)


def test_a_reel_joins_video_and_sound_only_stretches_without_drift(copies, master, tmp_path):
    video, sound = copies
    stretches = [Cut(sound, 4, 5), Cut(video, 6, 6.4), Cut(video, 21, 99)]
    join_reel(stretches, reel := tmp_path / "reel.mp4")
    assert probe(reel).seconds == pytest.approx(4.4, abs=0.05)
    assert sound_time(plain_sound(reel), plain_sound(master), 22)[0] == pytest.approx(2.4, abs=0.01)
    assert picture_time(reel, 2.4) == pytest.approx(2, abs=0.05)
    assert list(tmp_path.iterdir()) == [reel]


def test_a_clip_of_sound_has_no_picture_and_one_past_the_end_is_refused(copies, tmp_path):
    cut_clip(copies[1], tmp_path / "clip.mp4", 1, 2)
    assert probe(tmp_path / "clip.mp4").video is None
    with pytest.raises(MediaError, match="nothing from 50 s"):
        cut_clip(copies[1], tmp_path / "late.mp4", 50, 60)


def test_a_sample_holds_what_the_analysis_heard(master, tmp_path):
    extract_sample(master, tmp_path / "sample.flac", 4, 6)
    [kept], [heard] = Audio(tmp_path / "sample.flac"), Audio(master, start=4, end=6)
    np.testing.assert_allclose(kept, heard, atol=1e-4)


@pytest.mark.parametrize(("seconds", "shown"), [(9.4, 1.4), (500, 3)])
def test_a_frame_is_of_its_time_or_from_the_end(seconds, shown, copies, tmp_path):
    save_frame(copies[0], tmp_path / "frame.jpg", seconds)
    assert picture_time(tmp_path / "frame.jpg") == pytest.approx(shown, abs=0.05)


def test_subtitles_are_burnt_in_at_their_time_even_without_a_picture(tmp_path):
    folder = tmp_path / "it's a:b,[c]"
    folder.mkdir()
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=6", tmp_path / "sound.mp4"], check=True
    )
    cut_clip(
        tmp_path / "sound.mp4", folder / "clip.mp4", 2, 5, "1\n00:00:01,000 --> 00:00:02,000\nHabitação\n"
    )
    grey = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", folder / "clip.mp4", "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    )
    is_lit = np.frombuffer(grey, np.uint8).reshape(-1, 360 * 640).max(axis=1) > 150
    assert np.flatnonzero(is_lit).tolist() == list(range(25, 50))
