import os

import numpy as np
import pytest

from celebvoices.base.errors import MediaError
from celebvoices.media import limits, process
from celebvoices.media.decode import SAMPLE_RATE, Audio
from celebvoices.media.encode import write_playback_copy
from celebvoices.media.probe import probe
from tests.recordings import ffmpeg, plain_sound, sound_time


def samples(audio):
    return np.concatenate(list(audio))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Minutes of the meeting\n" * 500, "not audio or video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nnext.ts\n#EXT-X-ENDLIST\n", "playlist"),
        (b"ffconcat version 1.0\nfile next.ts\n", "playlist"),
    ],
)
@pytest.mark.parametrize("name", ["show.mp4", "show.m3u8"])
def test_what_is_not_a_recording_is_refused_with_its_cause(content, cause, name, master, tmp_path):
    ffmpeg("-t 1 -i", master, "-vn", tmp_path / "next.ts")
    (tmp_path / name).write_bytes(content)
    with pytest.raises(MediaError, match=cause):
        Audio(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("mute.mp4", "-an", "no audio"),
        ("wide.mkv", "-s 8200x16 -c:v ffv1", "8200 x 16, over the limit of 8K"),
        ("long.mkv", "-vn -c:a flac -af asetpts=PTS+gte(T\\\\,0.5)*90000/TB", "limit of 24 hours"),
    ],
)
def test_a_recording_that_cannot_be_used_is_refused_before_decoding(name, options, cause, master, tmp_path):
    ffmpeg("-t 1 -i", master, options, tmp_path / name)
    with pytest.raises(MediaError, match=cause):
        probe(tmp_path / name)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    (path := tmp_path / "huge.mp4").touch()
    os.truncate(path, limits.MAX_BYTES + 1)
    with pytest.raises(MediaError, match="limit of 50 GB"):
        probe(path)


def test_a_broadcast_stream_is_measured_before_it_is_called_too_long(master, tmp_path, monkeypatch):
    ffmpeg("-i", master, "-vn", tmp_path / "show.ts")
    monkeypatch.setattr(limits, "MAX_SECONDS", 5)
    with pytest.raises(MediaError, match="longer than the limit"):
        probe(tmp_path / "show.ts")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("show.mp4", "-c:v copy -aac_coder fast -movflags +faststart"),
        ("fragments.mp4", "-c:v copy -aac_coder fast -movflags +frag_keyframe+empty_moov"),
        ("show.mkv", "-c copy"),
        ("show.ts", "-c:v copy"),
        ("show.mxf", ""),
        ("show.avi", "-c:a copy"),
        ("show.wmv", ""),
        ("show.wav", ""),
        ("show.flac", "-vn"),
        ("show.mp3", "-vn"),
        ("show.ogg", "-vn"),
    ],
)
def test_a_truncated_recording_is_read_as_far_as_it_goes(name, options, master, tmp_path):
    ffmpeg("-i", master, options, path := tmp_path / name)
    os.truncate(path, path.stat().st_size * 6 // 10 | 1)
    audio = Audio(path)
    assert 10 < len(samples(audio)) / SAMPLE_RATE < 18
    assert audio.truncated
    assert "truncated" in str(audio.notes[0])


@pytest.mark.parametrize("name", ["show.mkv", "show.flv", "show.ts", "show.mp3"])
def test_a_stretch_that_cannot_be_parsed_is_noted(name, master, tmp_path):
    ffmpeg("-t 8 -i", master, "-vn -c:a mp3 -ab 320k", path := tmp_path / name)
    with path.open("r+b") as file:
        file.seek(100_000)
        file.write(bytes(100_000))
    samples(audio := Audio(path))
    assert ("truncated" if name == "show.mp3" else "damaged") in str(audio.notes[0])  # MP3 has no clock


@pytest.mark.parametrize(
    ("name", "first", "second", "note"),
    [
        ("opt-out.ts", "", "-an -mpegts_start_pid 0x200", "is left out"),
        ("codec-change.mpg", "-f vob", "-f vob -c:a ac3", "ends before the picture"),
        ("stale-header.aiff", "-vn", "-f s16be", "more than its header states"),
    ],
)
def test_what_cannot_be_followed_is_noted(name, first, second, note, master, tmp_path):
    ffmpeg("-t 3 -i", master, first, path := tmp_path / name)
    ffmpeg("-ss 3 -i", master, second, rest := tmp_path / f"rest-{name}")
    path.write_bytes(path.read_bytes() + rest.read_bytes())
    samples(audio := Audio(path))
    assert audio.seconds == pytest.approx(3, abs=0.1)
    assert note in str(audio.notes[0])


def test_a_translation_is_not_mixed_in_as_a_microphone(master, tmp_path):
    tracks = "-filter_complex [0:a]areverse[other] -map 0:a -map [other] -c:a pcm_s16le -disposition 0"
    ffmpeg("-i", master, tracks, path := tmp_path / "two.mkv")
    assert Audio(path).track.label == "Track 1 (mono)"


def test_an_mp4_cut_before_its_index_says_so(master, tmp_path):
    (tmp_path / "cut.mov").write_bytes(master.read_bytes()[:500_000])
    with pytest.raises(MediaError, match="cut off before its index"):
        Audio(tmp_path / "cut.mov")


@pytest.mark.parametrize("form", ["wav", "matroska", "mp3", "adts", "flac"])
def test_a_recording_written_to_a_pipe_is_not_called_truncated(form, master, tmp_path):
    (tmp_path / "piped").write_bytes(ffmpeg("-t 6 -i", master, f"-vn -f {form} -"))
    audio = Audio(tmp_path / "piped")
    assert len(samples(audio)) / SAMPLE_RATE == pytest.approx(6, abs=0.1)
    assert not audio.notes


def test_live_tracks_are_listed_and_any_can_be_chosen(master, tmp_path):
    tracks = "-filter_complex [0:a]volume=0[empty];[0:a]volume=0.5[half] -map [empty] -map 0:a -map [half]"
    ffmpeg("-i", master, tracks, "-metadata:s:a:1 language=por -c:a flac", path := tmp_path / "tracks.mkv")
    default = Audio(path)
    assert [track.label for track in default.live_tracks] == ["Track 2 (por, mono)", "Track 3 (mono)"]
    assert default.track.number == 2
    np.testing.assert_allclose(samples(Audio(path, 3)), samples(default) / 2, atol=1e-3)
    with pytest.raises(MediaError, match="no audio track 4"):
        Audio(path, 4)


@pytest.mark.parametrize("name", ["seeks.mov", "skips.mkv"])
def test_a_stretch_is_that_part_of_the_whole(name, master, tmp_path):
    ffmpeg("-i", master, "-c copy", path := tmp_path / name)
    stretch = samples(Audio(path, start=9.5, end=12.25))
    assert len(stretch) == 2.75 * SAMPLE_RATE
    assert sound_time(stretch, plain_sound(master), 10)[0] == pytest.approx(0.5, abs=0.002)
    with pytest.raises(MediaError, match="ends before"):
        samples(Audio(path, start=30, end=40))


def test_a_silent_process_is_given_up_on(monkeypatch):
    monkeypatch.setattr(process, "STALL_SECONDS", 0.05)
    with pytest.raises(MediaError, match="no progress"), process.started(["sleep", "600"]) as child:
        child.read(1)


def test_other_projects_container_samples(shared, tmp_path):
    refused = []
    for path in sorted((shared / "containers").iterdir()):
        try:
            audio = Audio(path)
            seconds = len(samples(audio)) / SAMPLE_RATE
        except MediaError as error:
            refused.append(str(error))
            continue
        write_playback_copy(path, tmp_path / "copy.mp4")
        copy = probe(tmp_path / "copy.mp4")
        assert copy.tracks[0].seconds == pytest.approx(seconds, abs=0.05), path.name
        assert (copy.video is None, audio.notes) == (audio.media.video is None, []), path.name
    assert len(refused) == 5
    assert all("no audio" in cause for cause in refused)
