"""Cutting samples from a show's media."""

from sqlalchemy.orm import Session

from app.archive.shows.files import require_same_media
from app.archive.speakers.samples import keep_sample
from app.archive.tables.segments import Segment
from app.archive.tables.shows import Show
from app.archive.tables.speakers import Sample
from app.core.errors import Conflict, Invalid
from app.core.formatting import clock
from app.core.storage import store
from app.pipeline.playback.copies import copy_path
from celebvoices.media.encode import extract_sample

LONGEST_STRETCH_MS = 10 * 60_000


def cut_sample(show: Show, start_ms: int, end_ms: int) -> Sample:
    """Copy a stretch of a show, for `keep_sample`. It decodes, so call it before writing to the database."""
    if show.analysis is None:
        raise Conflict(f"Show {show.id} has not been analysed yet.")
    end_ms = min(end_ms, show.analysis.duration_ms)
    if not 1000 <= end_ms - start_ms <= LONGEST_STRETCH_MS:
        raise Invalid(
            f"Choose 1 second to 10 minutes of the show, which ends at {clock(show.analysis.duration_ms)}.",
            field="end",
        )
    # The playback copy seeks at once, where a broadcast stream would be decoded from its start.
    copy = copy_path(show)
    source, track = (
        (copy, None) if copy and copy.exists() else (require_same_media(show), show.analysis.track)
    )
    file = store(
        "samples", ".flac", lambda path: extract_sample(source, path, start_ms / 1000, end_ms / 1000, track)
    )
    filename = f"{show.title}, {clock(start_ms)} to {clock(end_ms)}"
    return Sample(filename=filename, file=file, show_id=show.id, start_ms=start_ms, end_ms=end_ms)


def cut_segment(segment: Segment) -> Sample:
    return cut_sample(
        segment.show, segment.start_ms, min(segment.end_ms, segment.start_ms + LONGEST_STRETCH_MS)
    )


def sample_from_segment(session: Session, segment: Segment) -> Sample:
    if segment.status != "confirmed" or segment.speaker is None:
        raise Conflict("Only a confirmed segment can become a sample. Confirm who speaks in it first.")
    return keep_sample(session, segment.speaker, cut_segment(segment))
