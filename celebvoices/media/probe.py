"""What a file holds, read from its headers, or why it cannot be used."""

import json
import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from celebvoices.errors import MediaError
from celebvoices.media import limits
from celebvoices.media.process import Node, ffprobe, run, source, started

# Broadcast streams have no index, and their timestamps may jump or start again.
_JUMPING = {"mpegts", "mpeg"}
# A stream that starts late has no parameters within the 5 seconds that ffmpeg reads by default.
_LONG_LOOK: dict[str, object] = {"analyzeduration": 900 * 10**6, "probesize": 400 * 10**6}
_PLAYLIST = re.compile(rb"#EXTM3U|ffconcat|\[playlist\]|<MPD|<asx|<smil|<playlist|^file\s", re.IGNORECASE)


@dataclass(frozen=True)
class Track:
    """An audio track. `number` counts the file's audio tracks from 1, as users do."""

    number: int
    stream: str
    codec: str
    channels: int
    layout: str | None
    language: str | None
    title: str | None
    seconds: float | None
    commentary: bool

    @property
    def label(self) -> str:
        """For example "Track 2 (por, stereo)"."""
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

    def open(self, **options: object) -> Node:
        return source(self.path, **self.options, **options)

    def track(self, number: int) -> Track:
        for track in self.tracks:
            if track.number == number:
                return track
        choices = ", ".join(track.label for track in self.tracks)
        raise MediaError(f"The file has no audio track {number}. It has: {choices}.")


def probe(path: Path) -> Media:
    """Read the headers, or raise `MediaError`: empty, not media, a playlist, no audio or past a limit."""
    try:
        size_bytes = path.stat().st_size
        limits.check_size(size_bytes)
        with path.open("rb") as file:
            head = file.read(512)
    except OSError as error:
        raise MediaError(f"The file cannot be read: {error.strerror}.") from None

    options: dict[str, object] = {}
    report = _report(path, options)
    if "format" not in report:
        raise MediaError(_why_unreadable(head, report["log"]))
    if not (audio := _streams(report, "audio")) or not all(stream.get("channels") for stream in audio):
        longer = _report(path, _LONG_LOOK | {"fflags": "+nobuffer"})
        # Decoding holds what it looks at in memory, so it looks as far only if that found something.
        if len(_tracks(longer)) > len(_tracks(report)):
            report, options = longer, _LONG_LOOK

    media = Media(
        path=path,
        size_bytes=size_bytes,
        container=report["format"]["format_name"].split(",")[0],
        seconds=_seconds(report["format"]),
        tracks=_tracks(report),
        video=_video(report),
        warnings=report["log"],
        options=options,
    )
    if media.video:
        limits.check_picture(media.video.width, media.video.height)
    if not media.tracks:
        raise MediaError("The file has no audio. Use a copy of the recording that has its sound.")
    if media.may_jump and (media.seconds or 0) > limits.MAX_SECONDS:
        media = replace(media, seconds=_measure(media))
    limits.check_length(media.seconds or 0)
    return media


def _report(path: Path, options: dict[str, object]) -> dict[str, Any]:
    """ffprobe's report, with its warnings under "log". An unreadable file's has no "format"."""
    with started(ffprobe(path, options, "-of", "json", "-show_format", "-show_streams")) as process:
        output = b"".join(process.chunks())
        report = json.loads(output.decode(errors="replace")) if process.succeeded() else {}
        return {**report, "log": process.log()}


def _why_unreadable(head: bytes, log: str) -> str:
    if _PLAYLIST.search(head):
        return "The file is a playlist, which only points to other files. Use the recording itself."
    if head[4:8] == b"ftyp" and "moov atom not found" in log:
        return (
            "The recording was cut off before its index (the MP4 moov atom) was written, so none of it "
            "can be read. Copy or export it again."
        )
    return "The file is not audio or video in a known format. Use a recording such as MP4, MKV, TS or MP3."


def _measure(media: Media) -> float:
    """The length with jumps closed, from packets alone; stops once it is past the limit."""
    times = [0.0]
    packets = media.open()[media.tracks[0].stream].output("-", f="null", c="copy", t=limits.MAX_SECONDS + 60)
    run(packets, failure="The file cannot be read", progress=times.append)
    return times[-1]


def _streams(report: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    return [stream for stream in report.get("streams", []) if stream.get("codec_type") == kind]


def _seconds(entry: dict[str, Any]) -> float | None:
    return float(entry["duration"]) if "duration" in entry else None


def _tracks(report: dict[str, Any]) -> tuple[Track, ...]:
    return tuple(
        Track(
            number=number,
            stream=str(stream["index"]),
            codec=stream["codec_name"],
            channels=stream["channels"],
            layout=stream.get("channel_layout"),
            language=None if (language := stream.get("tags", {}).get("language")) == "und" else language,
            title=stream.get("tags", {}).get("title"),
            seconds=_seconds(stream),
            commentary=any(stream["disposition"].get(kind) for kind in ("comment", "visual_impaired")),
        )
        for number, stream in enumerate(_streams(report, "audio"), 1)
        if stream.get("channels") and "codec_name" in stream
    )


def _video(report: dict[str, Any]) -> Video | None:
    for stream in _streams(report, "video"):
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
