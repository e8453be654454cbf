"""Writing decoded sound to a file: a show's playback copy, or a stretch kept as a sample."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import ffmpeg

from celebvoices.base.errors import MediaError
from celebvoices.base.files import replacing
from celebvoices.base.messages import Message
from celebvoices.media.decode import Audio
from celebvoices.media.framing import framed, in_sequence
from celebvoices.media.parts import Part
from celebvoices.media.probe import Media, Video
from celebvoices.media.process import Node, Progress, command, follow, run, source, started, url

# All of broadcast sound's 15 kHz, and a quarter quicker to encode than 48 kHz.
PLAYBACK_RATE = 32_000

# The source's tags can hold names, places and paths, and copies are passed on to other people.
MP4 = {"f": "mp4", "map_metadata": -1, "map_chapters": -1, "acodec": "aac", "aac_coder": "fast", "ab": "64k"}
# A short look ahead halves the size of what this preset writes, at no cost in time.
_X264 = {"preset": "superfast", "x264-params": "mbtree=1:rc-lookahead=5", "crf": 24}
H264 = {"vcodec": "libx264", "pix_fmt": "yuv420p", **_X264}


def write_playback_copy(
    path: Path,
    target: Path,
    track: int | None = None,
    progress: Progress = lambda seconds: None,
    *,
    picture: bool = True,
) -> None:
    """An H.264/AAC MP4 that any browser plays, with the very sound that the analysis heard.

    The sound comes from `Audio` itself, so the two share a clock. The picture is copied when browsers can
    show it, else encoded, and left out only when it cannot be decoded.
    """
    audio = Audio(path, track, rate=PLAYBACK_RATE, surveying=lambda seconds: progress(0))
    frame = audio.video if picture else None
    if frame and len(audio.parts) > 1:
        return _write_joined(audio, frame, target, progress)

    def write(video: Video | None, **options: object) -> None:
        def outputs(sound: Node, partial: str) -> list[Node]:
            if video is None:
                return [sound.output(partial, **MP4)]
            opened, pacing = audio.parts[0].open()
            return [ffmpeg.output(opened[video.stream], sound, partial, **MP4, **options), *pacing]

        _encode(audio, target, outputs, progress)

    if frame:
        for options in _picture_options(audio.media, frame):
            with suppress(MediaError):
                return write(frame, **options)
    return write(None)


def _write_joined(audio: Audio, frame: Video, target: Path, progress: Progress) -> None:
    """The sound first: each part's picture then lasts just as long as its sound."""
    rate = frame.modest_rate
    with replacing(target) as partial, tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        heard = Path(scratch, "sound.mp4")
        _encode(audio, heard, lambda sound, file: [sound.output(file, **MP4)], lambda seconds: progress(0))
        edges = [float(round(end * rate) / rate) for end in (0.0, *audio.part_ends)]
        pictures = {}
        for number, (part, (start, end)) in enumerate(zip(audio.parts, pairwise(edges), strict=True)):
            if end > start:
                pictures[file := Path(scratch, f"{number}.mov")] = end - start
                _write_picture(part, frame, file, (start, end), progress)
        streams = [source(heard)["a"], *([in_sequence(pictures)["v"]] if pictures else [])]
        joined = ffmpeg.output(*reversed(streams), url(partial), **MP4 | {"acodec": "copy"}, vcodec="copy")
        run(joined, failure=Message("cannot_convert"), progress=lambda seconds: progress(audio.seconds))


def _write_picture(
    part: Part, frame: Video, target: Path, stretch: tuple[float, float], progress: Progress
) -> None:
    """A part's picture, to fill a stretch of the copy; a backdrop if it cannot be decoded."""
    start, end = stretch
    opened, pacing = part.open()
    options = {**H264, "g": round(2 * frame.modest_rate), "vframes": round((end - start) * frame.modest_rate)}

    def write(video: Video | None, *others: Node) -> None:
        picture = framed(opened, video, frame).output(url(target), **options)
        run(picture, *others, failure=Message("cannot_convert"), progress=lambda s: progress(start + s))

    try:
        write(part.track.video, *pacing)
    except MediaError:
        write(None)


def extract_sample(path: Path, target: Path, start: float, end: float, track: int | None = None) -> None:
    """Keep a stretch, in seconds, as FLAC: the samples that the analysis heard, to outlive the show."""
    audio = Audio(path, track, start, end)
    _encode(audio, target, lambda sound, partial: [sound.output(partial, f="flac", sample_fmt="s16")])


def _picture_options(media: Media, video: Video) -> list[dict[str, object]]:
    """Ways to write the picture, cheapest first."""
    width, height = video.modest_size
    encoded = {
        **H264,
        "vf": f"yadif=deint=interlaced,fps={video.modest_rate},scale={width}:{height},setsar=1",
        "g": round(2 * video.modest_rate),
    }
    playable = (
        video.codec == "h264" and video.pixel_format in {"yuv420p", "yuvj420p"} and not video.interlaced
    )
    # These containers keep no presentation times, so reordered frames would be copied out of order.
    timed = media.container not in {"avi", "asf", "mpeg", "mxf"}
    return [{"vcodec": "copy"}, encoded] if playable and timed else [encoded]


def _encode(
    audio: Audio,
    target: Path,
    outputs: Callable[[Node, str], list[Node]],
    progress: Progress = lambda seconds: None,
) -> None:
    sound = ffmpeg.input("pipe:0", f="f32le", ar=audio.rate, ac=1)["a"]
    with (
        replacing(target) as partial,
        started([*command(*outputs(sound, url(partial))), "-progress", "pipe:1"]) as process,
    ):
        with suppress(BrokenPipeError):  # its log says why it ended
            for block in audio:
                process.write(block.tobytes())
                progress(audio.seconds)
        process.end_input()
        follow(process, lambda seconds: progress(max(seconds, audio.seconds)))
        process.check(Message("cannot_convert"))
