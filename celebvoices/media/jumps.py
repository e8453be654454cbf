"""Tells a jump in a broadcast stream's timestamps from a gap in its sound or its picture.

    sound    ======      ==========          ======
    picture  ======================          ======
                   a gap: kept      a jump: closed

ffmpeg takes any hole over 10 seconds for a jump. Closing a gap would put the rest out of lip sync.
"""

from celebvoices.media.probe import Media
from celebvoices.media.process import Progress, ffprobe, started

_USUAL_SECONDS = 10.0
_SKEW_SECONDS = 3.0


def shortest_jump(media: Media, streams: list[str], progress: Progress) -> float:
    """How long a hole must be to count as a jump: longer than any gap. Reads packets, decoding none."""
    sound, picture = _holes(media, streams, progress)
    gaps = [
        end - start
        for own, others in ((sound, picture), (picture, sound))
        for start, end in own
        if not any(abs(start - a) < _SKEW_SECONDS and abs(end - b) < _SKEW_SECONDS for a, b in others)
    ]
    # Alone but hours long, a hole is a corrupt timestamp.
    return max((gap + 1 for gap in gaps if gap < 3600), default=_USUAL_SECONDS)


def _holes(media: Media, streams: list[str], progress: Progress) -> list[list[tuple[float, float]]]:
    holes: dict[bytes, list[tuple[float, float]]] = {stream.encode(): [] for stream in streams}
    latest: dict[bytes, float] = {}
    show = ["-fflags", "+noparse+nofillin", "-of", "csv=p=0", "-show_entries", "packet=stream_index,dts_time"]
    with started(ffprobe(media.path, media.span, media.options, *show)) as process:
        rest = b""
        for chunk in process.chunks():
            progress(0)
            *lines, rest = (rest + chunk).split(b"\n")
            for stream, text, *_ in (line.split(b",") for line in lines if b"," in line):
                if stream in holes and text != b"N/A":
                    time = float(text)
                    if time - latest.get(stream, time) > _USUAL_SECONDS - 1:
                        holes[stream].append((latest[stream], time))
                    latest[stream] = time
    return list(holes.values())
