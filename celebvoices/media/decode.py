"""A file's sound as a stream of mono blocks, on the clock that the player shows."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from celebvoices.errors import MediaError
from celebvoices.media import limits
from celebvoices.media.probe import Media, Track, probe
from celebvoices.media.process import Node, Progress, command, started
from celebvoices.media.tracks import live_tracks

Block = NDArray[np.float32]

SAMPLE_RATE = 16_000
BLOCK_SECONDS = 10

_SEEKS_EXACTLY = {"mov", "wav", "flac"}
_CUT_SHORT = re.compile(
    r"partial file|ended prematurely|truncat",
    re.IGNORECASE,
)
_DAMAGED = re.compile(r"Error while decoding|Error submitting packet to decoder|Decoding error")


class Audio:
    """Iterates float32 mono blocks of up to 10 seconds, in [-1, 1].

    The file is probed at once, so an unusable one raises `MediaError` here. `track` counts from 1; the
    default is the first that has sound. `start` and `end` select a stretch, in seconds. `surveying` is
    called while the tracks of a file that has several are compared, before the first block.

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
        channels = min(2, self.track.channels)
        block_frames = BLOCK_SECONDS * self.rate
        frames = 0
        with started(command(*self._outputs(seek, channels))) as process:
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
            self._take_notes(seek + frames / self.rate, process.succeeded(), process.log())

    def _outputs(self, seek: float, channels: int) -> list[Node]:
        opened = self.media.open(ss=seek) if seek else self.media.open()
        sound = opened[self.track.selector]
        # Late audio is padded here, from the first packet's time. aresample's `first_pts=0` would pad from
        # zero again each time a broadcast switches between stereo and 5.1.
        first_time = sound.output("pipe:2", f="framecrc", c="copy", flush_packets=1, **{"frames:a": 1})
        filters = [
            *_fold_unnamed_channels(self.track),
            f"aformat=flt:{self.rate}:{'stereo' if channels == 2 else 'mono'}",
            "aresample=async=1:min_hard_comp=0.05",
        ]
        samples = sound.output("pipe:1", f="f32le", af=",".join(filters), flush_packets=0)
        picture = self.media.video
        return [first_time, samples, *(keep_clock(self.media, opened, picture.selector) if picture else [])]

    def _take_notes(self, seconds: float, finished: bool, log: str) -> None:
        promised = None if self.media.may_jump else self.track.seconds or self.media.seconds
        estimated = "Estimating duration from bitrate" in self.media.warnings
        short = bool(promised and not estimated and self.track.seconds and seconds < promised - 1)
        torn_packet = self.media.container == "mpegts" and all(
            self.media.size_bytes % n for n in (188, 192, 204)
        )
        self.truncated = short or torn_packet or not finished or bool(_CUT_SHORT.search(log))
        self.notes = []
        if self.truncated:
            of = f" of {_clock(promised)}" if promised and promised > seconds + 1 else ""
            self.notes.append(
                f"The recording is truncated: it was read as far as it goes, to {_clock(seconds)}{of}."
            )
        elif _DAMAGED.search(log):
            self.notes.append("Parts of the audio are damaged, and were read as silence.")


def keep_clock(media: Media, opened: Node, selector: str) -> list[Node]:
    """An output that reads a stream and drops it, undecoded.

    In a broadcast stream, ffmpeg takes time zero and the size of each jump from the streams in use. So
    decoding and the playback copy agree only when both read the sound and the picture.
    """
    return [opened[selector].output("-", f="null", c="copy")] if media.may_jump else []


def mix_down(frames: Block) -> Block:
    """Mono from shape (frames, 1 or 2), at full level even if a channel is dead or in opposite phase."""
    if not np.isfinite(frames).all():
        frames = np.nan_to_num(frames, posinf=0.0, neginf=0.0)
    mono = frames[:, 0]
    if frames.shape[1] == 2:
        left, right = np.ascontiguousarray(frames.T)
        left_power, right_power = np.square(left).sum(), np.square(right).sum()
        if min(left_power, right_power) < max(left_power, right_power) / 1000:
            mono = left if left_power > right_power else right
        elif (left * right).sum() < -0.3 * np.sqrt(left_power) * np.sqrt(right_power):
            mono = (left - right) / 2
        else:
            mono = (left + right) / 2
    return mono.clip(-1, 1)


def _fold_unnamed_channels(track: Track) -> list[str]:
    """Without a layout ffmpeg guesses one, and drops what it takes for bass or height."""
    if track.channels <= 2 or track.layout not in (None, "unknown"):
        return []
    left, right = ("+".join(f"c{n}" for n in range(side, track.channels, 2)) for side in (0, 1))
    return [f"pan=stereo|c0<{left}|c1<{right}"]


def _lead_seconds(log: str) -> float:
    """The time of the first packet, from a framecrc listing: a time base, then "stream, dts, pts"."""
    base = re.search(r"#tb 0: (\d+)/(\d+)", log)
    packet = re.search(r"^0, +-?\d+, +(\d+),", log, re.MULTILINE)
    return int(packet[1]) * int(base[1]) / int(base[2]) if base and packet else 0.0


def _clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}"
