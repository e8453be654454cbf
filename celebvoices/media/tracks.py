"""Which of a file's audio tracks carry sound."""

import re

from celebvoices.errors import MediaError
from celebvoices.media.probe import Media, Track
from celebvoices.media.process import Progress, run

_SILENT_DB = -75.0
# Hiss or a moment of line-up tone lies further than this under the programme.
_UNDER_LOUDEST_DB = 35.0


def live_tracks(media: Media, progress: Progress = lambda seconds: None) -> tuple[Track, ...]:
    """The tracks with sound, or all if none has any. Comparing several costs a pass over the file."""
    if len(media.tracks) == 1:
        return media.tracks
    opened = media.open()
    meters = [
        opened[track.stream].output("-", f="null", af=f"volumedetect@track{track.number}")
        for track in media.tracks
    ]
    try:
        log = run(*meters, failure="The tracks cannot be compared", progress=progress, log_level="info")
    except MediaError:
        return media.tracks  # one undecodable track, such as Dolby E, must not stop the others
    levels = sorted((float(db), int(n)) for n, db in re.findall(r"track(\d+) @.*mean_volume: (\S+) dB", log))
    floor = max([_SILENT_DB, *(db - _UNDER_LOUDEST_DB for db, _ in levels)])
    live = {number for db, number in levels if db > floor}
    return tuple(track for track in media.tracks if track.number in live) or media.tracks
