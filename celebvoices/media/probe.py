"""What a file holds, read from its headers, or why it cannot be used."""

import json
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from celebvoices.base.errors import MediaError
from celebvoices.base.messages import Message
from celebvoices.media import limits, wave
from celebvoices.media.process import Node, ffprobe, run, source, started

# Broadcast streams have no index, and their timestamps may jump or start again.
_JUMPING = {"mpegts", "mpeg"}
# A stream that starts late has no parameters within the 5 seconds that ffmpeg reads by default.
_LONG_LOOK: dict[str, object] = {"analyzeduration": 900 * 10**6, "probesize": 400 * 10**6}
# Broadcasters mark audio description with these in place of a language.
_NARRATION_LANGUAGES = {"nar", "qad"}
_COMMENTARY_TITLE = re.compile(r"audio.?descri|descriptive|commentary", re.IGNORECASE)
_COMMENTARY_FLAGS = ("comment", "visual_impaired", "descriptions")
_MIXES_FROM = 100  # a mix has its first track's number, plus this
_PLAYLIST = re.compile(rb"#EXTM3U|ffconcat|\[playlist\]|<MPD|<asx|<smil|<playlist|^file\s", re.IGNORECASE)


@dataclass(frozen=True)
class Track:
    """An audio track, or a mix of mono ones. `number` counts the file's tracks from 1, as users do."""

    number: int
    streams: tuple[str, ...]
    codec: str
    channels: int
    layout: str | None
    language: str | None
    title: str | None
    seconds: float | None
    commentary: bool
    default: bool
    programme: int | None
    video: Video | None  # the picture of its programme

    @property
    def label(self) -> str:
        """For example "Track 2 (por, stereo)"."""
        if len(self.streams) > 1:
            return f"Tracks {self.title} together"
        layout = {1: "mono", 2: "stereo", 6: "5.1"}.get(self.channels, f"{self.channels} channels")
        return f"Track {self.number} ({', '.join(filter(None, [self.title, self.language, layout]))})"


@dataclass(frozen=True)
class Video:
    """The moving picture; cover art is not one."""

    stream: str
    codec: str
    pixel_format: str
    width: int
    height: int
    interlaced: bool
    frame_rate: Fraction
    aspect: Fraction  # width over height as shown, with rotation and non-square pixels applied

    @property
    def modest_rate(self) -> Fraction:
        """A frame rate to encode at: its own, half of a high one, or 25 in place of an odd one."""
        return next(
            (rate for rate in (self.frame_rate, self.frame_rate / 2) if 1 <= rate <= 30), Fraction(25)
        )

    @property
    def modest_size(self) -> tuple[int, int]:
        """Width and height to encode at: square pixels, even, and within 1280 x 720 unless upright."""
        height = min(self.height, 720 if self.aspect >= 1 else 1280, 1280 / self.aspect)
        return max(2, round(height * self.aspect / 2) * 2), max(2, round(height / 2) * 2)


@dataclass(frozen=True)
class Media:
    """A file that has audio and is within the limits. `seconds` is what it claims, and may be wrong."""

    path: Path
    span: range | None  # of bytes, when this is one of several recordings in the file
    size_bytes: int
    container: str
    seconds: float | None
    tracks: tuple[Track, ...]
    video: Video | None
    warnings: str
    options: dict[str, object] = field(default_factory=dict)

    @property
    def may_jump(self) -> bool:
        return self.container in _JUMPING

    @property
    def mixes(self) -> tuple[Track, ...]:
        """Mono tracks of one programme and language, together: each may be a microphone."""
        groups: dict[object, list[Track]] = {}
        for track in self.tracks:
            if track.channels == 1 and not track.commentary:
                groups.setdefault((track.programme, track.language), []).append(track)
        return tuple(_mix(group) for group in groups.values() if len(group) > 1)

    @property
    def choices(self) -> tuple[Track, ...]:
        return self.tracks + self.mixes

    def open(self, **options: object) -> Node:
        return source(self.path, self.span, **self.options, **options)

    def read(self, start: int, size: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(start + (self.span.start if self.span else 0))
            return file.read(max(0, min(size, self.size_bytes - start)))

    def track(self, number: int) -> Track:
        for track in self.choices:
            if track.number == number:
                return track
        choices = ", ".join(track.label for track in self.tracks)
        raise MediaError(Message("no_such_track", number=number, choices=choices))


def probe(path: Path, span: range | None = None) -> Media:
    """Read the headers, or raise `MediaError`: empty, not media, a playlist, no audio or past a limit."""
    try:
        size_bytes = len(span) if span else path.stat().st_size
        limits.check_size(size_bytes)
        with path.open("rb") as file:
            head = file.read(512)
    except OSError as error:
        raise MediaError(Message("cannot_open", reason=error.strerror)) from None

    options: dict[str, object] = {}
    report = _report(path, span, options)
    if "format" not in report:
        raise MediaError(_why_unreadable(head, report["log"]))
    if not (audio := _streams(report, "audio")) or not all(stream.get("channels") for stream in audio):
        longer = _report(path, span, _LONG_LOOK | {"fflags": "+nobuffer"})
        # Decoding holds what it looks at in memory, so it looks as far only if that found something.
        if len(_tracks(longer)) > len(_tracks(report)):
            report, options = longer, _LONG_LOOK

    media = Media(
        path=path,
        span=span,
        size_bytes=size_bytes,
        container=report["format"]["format_name"].split(",")[0],
        seconds=_seconds(report["format"]),
        tracks=_tracks(report),
        video=_video(_streams(report, "video")),
        warnings=report["log"],
        options=options,
    )
    for video in filter(None, {media.video, *(track.video for track in media.tracks)}):
        limits.check_picture(video.width, video.height)
    if not media.tracks:
        raise MediaError(Message("no_audio"))
    if media.container == "wav" and (held := wave.outgrown_seconds(media.read, size_bytes)):
        media = replace(media, seconds=held, options=options | {"ignore_length": 1})
    if media.may_jump and (media.seconds or 0) > limits.MAX_SECONDS:
        media = replace(media, seconds=measure(media, media.tracks[0].streams[0]))
    limits.check_length(media.seconds or 0)
    return media


def _report(path: Path, span: range | None, options: dict[str, object]) -> dict[str, Any]:
    """ffprobe's report, with its warnings under "log". An unreadable file's has no "format"."""
    show = ("-of", "json", "-show_format", "-show_streams", "-show_programs")
    with started(ffprobe(path, span, options, *show)) as process:
        output = b"".join(process.chunks())
        report = json.loads(output.decode(errors="replace")) if process.succeeded() else {}
        return {**report, "log": process.log()}


def _why_unreadable(head: bytes, log: str) -> Message:
    if _PLAYLIST.search(head):
        return Message("is_playlist")
    if head[4:8] == b"ftyp" and "moov atom not found" in log:
        return Message("index_missing")
    return Message("unknown_format")


def measure(media: Media, stream: str) -> float:
    """A stream's length with jumps closed, from packets alone; stops once it is past the limit."""
    times = [0.0]
    packets = media.open()[stream].output("-", f="null", c="copy", t=limits.MAX_SECONDS + 60)
    run(packets, failure=Message("cannot_read"), progress=times.append)
    return times[-1]


def _streams(report: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    return [stream for stream in report.get("streams", []) if stream.get("codec_type") == kind]


def _seconds(entry: dict[str, Any]) -> float | None:
    return float(entry["duration"]) if "duration" in entry else None


def _tracks(report: dict[str, Any]) -> tuple[Track, ...]:
    return tuple(
        _track(report, number, stream)
        for number, stream in enumerate(_streams(report, "audio"), 1)
        if stream.get("channels") and "codec_name" in stream
    )


def _track(report: dict[str, Any], number: int, stream: dict[str, Any]) -> Track:
    tags, flags = stream.get("tags", {}), stream["disposition"]
    programmes = [each for each in report.get("programs", []) if each.get("streams")]
    own: dict[str, Any] = next((each for each in programmes if stream["index"] in _indexes(each)), {})
    pictures, title = _streams(report, "video"), tags.get("title")
    if own and len(programmes) > 1:
        pictures = [picture for picture in pictures if picture["index"] in _indexes(own)]
        title = own.get("tags", {}).get("service_name") or f"programme {own['program_num']}"
    return Track(
        number=number,
        streams=(str(stream["index"]),),
        codec=stream["codec_name"],
        channels=stream["channels"],
        layout=stream.get("channel_layout"),
        language=None if (language := tags.get("language")) == "und" else language,
        title=title,
        seconds=_seconds(stream),
        commentary=any(flags.get(kind) for kind in _COMMENTARY_FLAGS)
        or (language or "").lower() in _NARRATION_LANGUAGES
        or bool(_COMMENTARY_TITLE.search(tags.get("title") or tags.get("handler_name", ""))),
        default=bool(flags.get("default")),
        programme=own.get("program_num"),
        video=_video(pictures),
    )


def _indexes(programme: dict[str, Any]) -> set[int]:
    return {stream["index"] for stream in programme["streams"]}


def _mix(tracks: list[Track]) -> Track:
    *others, last = (str(track.number) for track in tracks)
    return replace(
        tracks[0],
        number=_MIXES_FROM + tracks[0].number,
        streams=tuple(track.streams[0] for track in tracks),
        channels=len(tracks),
        layout=None,
        title=f"{', '.join(others)} and {last}",
    )


def _video(streams: list[dict[str, Any]]) -> Video | None:
    for stream in streams:
        if stream.get("width") and "codec_name" in stream and not stream["disposition"].get("attached_pic"):
            return Video(
                stream=str(stream["index"]),
                codec=stream["codec_name"],
                pixel_format=stream.get("pix_fmt", ""),
                width=stream["width"],
                height=stream["height"],
                interlaced=stream.get("field_order") in {"tt", "bb", "tb", "bt"},
                frame_rate=_ratio(stream.get("avg_frame_rate", "")) or _ratio(stream.get("r_frame_rate", "")),
                aspect=_aspect(stream),
            )
    return None


def _aspect(stream: dict[str, Any]) -> Fraction:
    aspect = _ratio(stream.get("display_aspect_ratio", "")) or Fraction(stream["width"], stream["height"])
    turned = any(data.get("rotation", 0) % 180 == 90 for data in stream.get("side_data_list", []))
    return 1 / aspect if turned else aspect


def _ratio(text: str) -> Fraction:
    """ffprobe's "16:9" or "30000/1001"; zero when it does not know."""
    parts = re.fullmatch(r"(\d+)[:/]([1-9]\d*)", text)
    return Fraction(int(parts[1]), int(parts[2])) if parts else Fraction(0)
