"""Which of a file's audio tracks carry sound, and which to hear."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from celebvoices.base.errors import MediaError
from celebvoices.base.messages import Message
from celebvoices.media.probe import Media, Track
from celebvoices.media.process import Node, Progress, run, url

type Power = NDArray[np.float32]  # mean square, through time

_READINGS_A_SECOND = 50
_WINDOW_SECONDS = 2
_SILENT = 10 ** (-75 / 10)
# Hiss lies further than this under the programme.
_UNDER_LOUDEST = 10 ** (-35 / 10)
_STEADY = 0.03  # the most that a line-up tone's power varies, as a share of it
# Against a track's loud moments: a microphone that is spoken into, and one that only hears the room.
_SPEAKING, _IDLE = 10 ** (-7 / 10), 10 ** (-14 / 10)
_MOST_TOGETHER = 0.4  # of the time that either speaks


def live_tracks(media: Media, progress: Progress = lambda seconds: None) -> tuple[Track, ...]:
    """The tracks with sound, or all if none has any, then each mix of microphones that take turns.

    Comparing several costs a pass over the file.
    """
    if len(media.tracks) == 1:
        return media.tracks
    try:
        levels = _levels(media, progress)
    except MediaError:
        return media.tracks  # one undecodable track, such as Dolby E, must not stop the others
    means = {stream: float(level.sum()) / max(1, len(level)) for stream, level in levels.items()}
    floor = max(_SILENT, max(means.values()) * _UNDER_LOUDEST)
    live = {stream: levels[stream] for stream, mean in means.items() if mean > floor}
    tracks = [track for track in media.tracks if track.streams[0] in live]
    mixes = [mix for mix in media.mixes if _take_turns([live[s] for s in mix.streams if s in live])]
    return (*tracks, *mixes) or media.tracks


def preferred(tracks: tuple[Track, ...]) -> Track:
    """The programme's own sound: the default track or else the first, with the microphones beside it."""
    best = min(tracks, key=lambda track: (track.commentary, not track.default))
    return max((t for t in tracks if best.streams[0] in t.streams), key=lambda track: len(track.streams))


def _levels(media: Media, progress: Progress) -> dict[str, Power]:
    """Each stream's power in each window. A line-up tone counts as silence."""
    opened = media.open()
    with tempfile.TemporaryDirectory() as scratch:
        files = {track: Path(scratch, str(track.number)) for track in media.tracks}
        meters = [_meter(opened, track, file) for track, file in files.items()]
        run(*meters, failure=Message("cannot_compare_tracks"), progress=progress)
        return {track.streams[0]: _level(np.fromfile(file, np.float32)) for track, file in files.items()}


def _meter(opened: Node, track: Track, target: Path) -> Node:
    channels = "+".join(f"c{number}" for number in range(track.channels))
    squares = f"aformat=fltp,asplit[a][b];[a][b]amultiply,pan=mono|c0<{channels}"
    filters = f"{squares},aresample=2000,aresample={_READINGS_A_SECOND}"
    return opened[track.streams[0]].output(url(target), f="f32le", af=filters)


def _level(readings: Power) -> Power:
    size = max(1, min(len(readings), _READINGS_A_SECOND * _WINDOW_SECONDS))
    windows = np.nan_to_num(readings[: len(readings) // size * size]).reshape(-1, size)
    level: Power = windows.mean(axis=1).clip(0)
    low, high = np.quantile(windows, [0.2, 0.8], axis=1) if len(windows) else (level, level)
    level[high - low < _STEADY * level] = 0
    return level


def _take_turns(levels: list[Power]) -> bool:
    """Whether the first track and another mostly speak apart. Translations and copies speak together."""
    if len(levels) < 2:
        return False
    length = max(map(len, levels))
    first, *others = (np.pad(level, (0, length - len(level))) / _loud(level) for level in levels)
    return any(
        (first[other > _SPEAKING] > _IDLE).mean() < _MOST_TOGETHER
        and (other[first > _SPEAKING] > _IDLE).mean() < _MOST_TOGETHER
        for other in others
    )


def _loud(level: Power) -> float:
    """The power at which half of a track's energy is heard, however seldom it speaks."""
    ordered = np.sort(level)
    return float(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)])
