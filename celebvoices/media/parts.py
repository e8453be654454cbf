"""A file as the recordings that it holds end to end. Most files are one part."""

from dataclasses import dataclass
from itertools import pairwise

from celebvoices.base.errors import MediaError
from celebvoices.media import limits
from celebvoices.media.joints import joints
from celebvoices.media.jumps import shortest_jump
from celebvoices.media.probe import Media, Track, probe
from celebvoices.media.process import Node, Progress

_SCRAP_BYTES = 8192  # a header that nothing followed


@dataclass
class Part:
    """What one run of ffmpeg can read, and the track to hear in it."""

    media: Media
    track: Track
    surveying: Progress
    _jump_seconds: float = 0.0

    def open(self, **options: object) -> tuple[Node, list[Node]]:
        """The part as an ffmpeg input on the player's clock, and the outputs that must go with it.

        In a broadcast stream, ffmpeg takes time zero and the size of each jump from the streams in use. So
        both sound and picture are read, undecoded, by whoever wants either.
        """
        video = self.track.video
        if not (video and self.media.may_jump):
            return self.media.open(**options), []
        streams = [self.track.streams[0], video.stream]
        self._jump_seconds = self._jump_seconds or shortest_jump(self.media, streams, self.surveying)
        opened = self.media.open(dts_delta_threshold=self._jump_seconds, **options)
        return opened, [opened[stream].output("-", f="null", c="copy") for stream in streams]


def split(media: Media, track: Track, surveying: Progress) -> tuple[list[Part], bool]:
    """The parts that can be read, each with its counterpart of `track`, and whether that is all of them."""
    if not (cuts := joints(media, track, surveying)):
        return [Part(media, track, surveying)], True
    limits.check_parts(len(cuts) + 1)
    parts, whole = [], True
    for start, end in pairwise([0, *cuts, media.size_bytes]):
        surveying(0)
        try:
            own = probe(media.path, range(start, end))
        except MediaError:
            whole &= end - start < _SCRAP_BYTES
        else:
            parts.append(Part(own, _counterpart(track, own), surveying))
    return (parts, whole) if parts else ([Part(media, track, surveying)], False)


def _counterpart(wanted: Track, media: Media) -> Track:
    return min(
        media.choices,
        key=lambda track: (
            track.programme != wanted.programme,
            track.commentary != wanted.commentary,
            track.language != wanted.language,
            len(track.streams) != len(wanted.streams),
            track.number != wanted.number,
            not track.default,
        ),
    )
