"""A file's sound as a stream of mono blocks, on the clock that the player shows."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from celebvoices.errors import MediaError
from celebvoices.media import damage, limits
from celebvoices.media.jumps import shortest_jump
from celebvoices.media.probe import Track, probe
from celebvoices.media.process import Node, Progress, command, started
from celebvoices.media.tracks import live_tracks

type Block = NDArray[np.float32]

SAMPLE_RATE = 16_000
BLOCK_SECONDS = 10

_DEAD_CHANNEL = 0.03  # of the loudest one's amplitude
_PIPE_BYTES = 1 << 19  # so that ffmpeg seldom waits for its reader
_SEEKS_EXACTLY = {"mov", "wav", "flac"}


class Audio:
    """Iterates float32 mono blocks of up to 10 seconds, in [-1, 1].

    The file is probed at once, so an unusable one raises `MediaError` here. `track` counts from 1; the
    default is the first that has sound. `start` and `end` select a stretch, in seconds. `surveying` is
    called during any pass before the first block: over several tracks, or a broadcast stream's timestamps.

    After iterating, `track`, `live_tracks`, `seconds`, `truncated` and `notes` tell what was found.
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
        self.truncated = False
        self.notes: list[str] = []
        self._chosen = None if track is None else self.media.track(track)
        self._start, self._end = start, end
        self._surveying = surveying
        self._live: tuple[Track, ...] = ()
        self._jump_seconds = 0.0

    @property
    def expected_seconds(self) -> float | None:
        """What the headers promise: good for a progress bar, and for nothing else."""
        end = self._end or self.media.seconds
        return None if end is None else max(0.0, end - self._start)

    @property
    def live_tracks(self) -> tuple[Track, ...]:
        self._live = self._live or live_tracks(self.media, self._surveying)
        return self._live

    @property
    def track(self) -> Track:
        return self._chosen or min(self.live_tracks, key=lambda track: track.commentary)

    def __iter__(self) -> Iterator[Block]:
        seek = self._start if self.media.container in _SEEKS_EXACTLY else 0.0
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
            raise MediaError(
                "The recording ends before that time." if self._start else "The file has no audio."
            )

    def _decode(self, seek: float) -> Iterator[Block]:
        # ffmpeg's downmix suits 5.1. More channels, or unnamed ones, are separate feeds: it would drop some.
        channels = self.track.channels
        if self.track.layout and channels <= 6:
            channels = min(2, channels)
        block_frames = BLOCK_SECONDS * self.rate
        frames = 0
        with started(command(*self._outputs(seek, channels)), _PIPE_BYTES) as process:
            while data := process.read(block_frames * channels * 4):
                if not frames:
                    frames = round(_lead_seconds(process.log()) * self.rate)
                    for done in range(0, frames, block_frames):
                        yield np.zeros(min(block_frames, frames - done), np.float32)
                whole = len(data) // (channels * 4)
                frames += whole
                yield mix_down(np.frombuffer(data, np.float32, whole * channels).reshape(whole, channels))
            if not frames:
                process.check("The file's audio cannot be decoded")
            seconds, finished, log = seek + frames / self.rate, process.succeeded(), process.log()
        self.truncated = not finished or damage.is_truncated(self.media, self.track, seconds, log)
        self.notes = damage.notes(self.truncated, seconds, log)

    def open(self, **options: object) -> tuple[Node, list[Node]]:
        """The file as an ffmpeg input on this clock, and the outputs that must go with it.

        In a broadcast stream, ffmpeg takes time zero and the size of each jump from the streams in use. So
        both sound and picture are read, undecoded, by whoever wants either.
        """
        video = self.media.video
        if not (video and self.media.may_jump):
            return self.media.open(**options), []
        streams = [self.track.stream, video.stream]
        self._jump_seconds = self._jump_seconds or shortest_jump(self.media, streams, self._surveying)
        opened = self.media.open(dts_delta_threshold=self._jump_seconds, **options)
        return opened, [opened[stream].output("-", f="null", c="copy") for stream in streams]

    def _outputs(self, seek: float, channels: int) -> list[Node]:
        opened, pacing = self.open(ss=seek) if seek else self.open()
        sound = opened[self.track.stream]
        # Late audio is padded here, from the first frame's time. aresample's `first_pts=0` would pad from
        # zero again each time a broadcast switches between stereo and 5.1.
        first_time = sound.output(
            "pipe:2", f="framecrc", af="atrim=end_sample=1", flush_packets=1, **{"frames:a": 1}
        )
        layout = f":{channels}c" if channels <= 2 else ""
        filters = f"aresample={self.rate}:async=1:min_hard_comp=0.05,aformat=flt:{self.rate}{layout}"
        return [first_time, sound.output("pipe:1", f="f32le", af=filters, flush_packets=0), *pacing]


def mix_down(frames: Block) -> Block:
    """Mono from shape (frames, channels), at full level even if some are dead or in opposite phase."""
    if not np.isfinite(frames).all():
        frames = np.nan_to_num(frames, posinf=0.0, neginf=0.0)
    channels = np.ascontiguousarray(frames.T).clip(-1, 1)
    levels = np.sqrt(np.einsum("cf,cf->c", channels, channels))
    first, *others = np.flatnonzero(levels >= levels.max() * _DEAD_CHANNEL)
    mono: Block = channels[first].copy()
    for other in others:
        opposed = np.einsum("f,f", channels[first], channels[other]) < -0.3 * levels[first] * levels[other]
        mono += -channels[other] if opposed else channels[other]
    return mono / np.float32(1 + len(others))


def _lead_seconds(log: str) -> float:
    """The time of the first frame, from a framecrc listing: a time base, then "stream, dts, pts"."""
    base = re.search(r"#tb 0: (\d+)/(\d+)", log)
    packet = re.search(r"^0, +-?\d+, +(\d+),", log, re.MULTILINE)
    return int(packet[1]) * int(base[1]) / int(base[2]) if base and packet else 0.0
