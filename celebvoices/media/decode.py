"""A file's sound as a stream of mono blocks, on the clock that the player shows."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import ffmpeg
import numpy as np

from celebvoices.base.arrays import Floats
from celebvoices.base.errors import MediaError
from celebvoices.base.messages import Message
from celebvoices.media import damage, limits
from celebvoices.media.framing import largest
from celebvoices.media.mixing import mix_down
from celebvoices.media.parts import Part, split
from celebvoices.media.probe import Track, Video, measure, probe
from celebvoices.media.process import Node, Progress, command, started
from celebvoices.media.tracks import live_tracks, preferred

type Block = Floats

SAMPLE_RATE = 16_000
BLOCK_SECONDS = 10

_RAW = {"f": "f32le", "flush_packets": 0}
_PIPE_BYTES = 1 << 19  # so that ffmpeg seldom waits for its reader
_SEEKS_EXACTLY = {"mov", "wav", "flac"}
# These have no timestamps, and those that ffmpeg makes up are wrong after a change of sample rate.
_UNTIMED = {"aac", "loas"}


class Audio:
    """Iterates float32 mono blocks of up to 10 seconds, in [-1, 1].

    The file is probed at once, so an unusable one raises `MediaError` here. `track` counts from 1; the
    default is the programme's own sound. `start` and `end` select a stretch, in seconds. `surveying` is
    called during any pass before the first block: over several tracks, or for joints and timestamp jumps.

    After iterating, `seconds`, `part_ends`, `truncated` and `notes` tell what was found. There is a note
    whenever less was heard than the file holds.
    """

    def __init__(
        self,
        path: Path,
        track: int | None = None,
        start: float = 0.0,
        end: float | None = None,
        *,
        rate: int = SAMPLE_RATE,
        surveying: Progress = lambda seconds: None,
    ) -> None:
        self.media = probe(path)
        self.rate = rate
        self.seconds = 0.0
        self.part_ends: list[float] = []
        self.truncated = False
        self.notes: list[Message] = []
        self._chosen = None if track is None else self.media.track(track)
        self._start, self._end = start, end
        self._surveying = surveying
        self._had_tone = False

    @property
    def expected_seconds(self) -> float | None:
        """What the headers promise: good for a progress bar, and for nothing else."""
        end = self._end or sum(part.media.seconds or 0 for part in self.parts)
        return max(0.0, end - self._start) if end else None

    @cached_property
    def _live(self) -> tuple[Track, ...]:
        return live_tracks(self.media, self._surveying)

    @property
    def live_tracks(self) -> tuple[Track, ...]:
        """The tracks to choose from. One that only carries on from another is not among them."""
        opening = {track.number for track in self.parts[0].media.choices} | {self.track.number}
        return tuple(track for track in self._live if track.number in opening)

    @property
    def track(self) -> Track:
        return self._chosen or preferred(self._live)

    @cached_property
    def _split(self) -> tuple[list[Part], bool]:
        return split(self.media, self.track, self._surveying)

    @property
    def parts(self) -> list[Part]:
        return self._split[0]

    @property
    def video(self) -> Video | None:
        """The picture that goes with this sound; the largest, if it changes."""
        return largest(part.track.video for part in self.parts)

    @property
    def is_intricate(self) -> bool:
        """After iterating: whether it took more than one track, read straight through, to hear it rightly."""
        programmes = {track.programme for track in self.media.tracks}
        return self._had_tone or len(self.parts) > 1 or len(programmes) > 1

    def __iter__(self) -> Iterator[Block]:
        seek = self._start if self.media.container in _SEEKS_EXACTLY and len(self.parts) == 1 else 0.0
        first = round((self._start - seek) * self.rate)
        last = None if self._end is None else round((self._end - seek) * self.rate)
        position = 0
        for block in self._decode(seek):
            wanted = block[max(0, first - position) : None if last is None else max(0, last - position)]
            position += len(block)
            limits.check_length(position / self.rate)
            if len(wanted):
                self.seconds = (min(position, last or position) - first) / self.rate
                yield wanted
            if last is not None and position >= last:
                break
        if position <= first:
            raise MediaError(Message("ends_before_that") if self._start else Message("nothing_decoded"))

    def _decode(self, seek: float) -> Iterator[Block]:
        parts, whole = self._split
        self.part_ends, self.truncated, self.notes = [], False, [] if whole else [damage.UNREADABLE_PART]
        for part in parts:
            yield from self._decode_part(part, seek)
        if self._is_outlasted():
            self.notes.append(damage.OUTLASTED)
        self.notes = list(dict.fromkeys(self.notes))

    def _is_outlasted(self) -> bool:
        """In a programme stream, sound that changes codec becomes another track, and nothing announces it."""
        if self.media.container != "mpeg" or len(self.media.tracks) == 1 or not self.video:
            return False
        return measure(self.media, self.video.stream) > self.part_ends[-1] + 10

    def _decode_part(self, part: Part, seek: float) -> Iterator[Block]:
        # ffmpeg's downmix suits 5.1. More channels, or unnamed ones, are separate feeds: it would drop some.
        channels = part.track.channels
        if part.track.layout and channels <= 6:
            channels = min(2, channels)
        block_frames = BLOCK_SECONDS * self.rate
        frames = 0
        with started(command(*self._outputs(part, seek, channels)), _PIPE_BYTES) as process:
            while data := process.read(block_frames * channels * 4):
                if not frames:
                    frames = round(_lead_seconds(process.log()) * self.rate)
                    for done in range(0, frames, block_frames):
                        yield np.zeros(min(block_frames, frames - done), np.float32)
                whole = len(data) // (channels * 4)
                frames += whole
                samples = np.frombuffer(data, np.float32, whole * channels)
                mix = mix_down(samples.reshape(whole, channels), self.rate)
                self._had_tone |= mix.had_tone
                yield mix.mono
            if not frames and len(self.parts) == 1:
                process.check(Message("cannot_decode"))
            seconds, finished, log = seek + frames / self.rate, process.succeeded(), process.log()
        self.part_ends.append(seconds + (self.part_ends[-1] if self.part_ends else 0))
        truncated = not finished or damage.is_truncated(part.media, part.track, seconds, log)
        if truncated and part is not self.parts[-1]:
            self.notes.append(damage.DAMAGED)
        else:
            self.truncated = truncated
            self.notes += damage.notes(part.media, truncated, self.part_ends[-1], log)

    def _outputs(self, part: Part, seek: float, channels: int) -> list[Node]:
        opened, pacing = part.open(ss=seek) if seek else part.open()
        sound, *others = (opened[stream] for stream in part.track.streams)
        if others:
            return [self._side_by_side([sound, *others]).output("pipe:1", **_RAW), *pacing]
        # Late audio is padded here, from the first frame's time. aresample's `first_pts=0` would pad from
        # zero again each time a broadcast switches between stereo and 5.1.
        first_time = sound.output(
            "pipe:2", f="framecrc", af="atrim=end_sample=1", flush_packets=1, **{"frames:a": 1}
        )
        layout = f":{channels}c" if channels <= 2 else ""
        on_time = "" if part.media.container in _UNTIMED else ":async=1:min_hard_comp=0.05"
        filters = f"aresample={self.rate}{on_time},aformat=flt:{self.rate}{layout}"
        return [first_time, sound.output("pipe:1", af=filters, **_RAW), *pacing]

    def _side_by_side(self, sounds: list[Node]) -> Node:
        """Mono tracks as the channels of one, which lasts as long as the longest."""
        on_time = {"async": 1, "min_hard_comp": 0.05, "first_pts": 0}
        placed = [
            sound.filter("aresample", self.rate, **on_time)
            .filter("aformat", "flt")
            .filter("pan", f"{len(sounds)}c|c{channel}<c0")
            for channel, sound in enumerate(sounds)
        ]
        return ffmpeg.filter(placed, "amix", inputs=len(placed), normalize=0)


def _lead_seconds(log: str) -> float:
    """The time of the first frame, from a framecrc listing: a time base, then "stream, dts, pts"."""
    base = re.search(r"#tb 0: (\d+)/(\d+)", log)
    packet = re.search(r"^0, +-?\d+, +(\d+),", log, re.MULTILINE)
    return int(packet[1]) * int(base[1]) / int(base[2]) if base and packet else 0.0
