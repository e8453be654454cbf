"""What happens in an archive. `app.wiring` says who listens."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ShowAccepted:
    """A show has its recording: for the first time, or again."""

    show_id: int


@dataclass(frozen=True)
class ReanalysisRequested:
    """A show is to be analysed afresh, whatever is under way."""

    show_id: int


@dataclass(frozen=True)
class ShowPublished:
    """A show has a new analysis, and its segments are written."""

    show_id: int
    sounds_different: bool
    """What was heard is not what its earlier analysis heard on that track."""
    is_first: bool = False


@dataclass(frozen=True)
class ShowDeleted:
    """A show is going, with its segments and reviews."""

    show_id: int


@dataclass(frozen=True)
class RecordingReleased:
    """No show has this recording any more."""

    sha256: str


@dataclass(frozen=True)
class SegmentsChanged:
    """These shows were edited or deleted, or their segments changed. The tallies are current."""

    show_ids: Collection[int]
    speaker_ids: Collection[int]
    """Whose time may have changed."""


@dataclass(frozen=True)
class SheetsWritten:
    """What is counted from these shows has been worked out again."""

    show_ids: Sequence[int]


@dataclass(frozen=True)
class QuotesChanged:
    """A show has new words, or some of its words have another speaker or air time."""

    show_id: int


@dataclass(frozen=True)
class SampleQueued:
    """A sample is to be described, and made part of its speaker's model."""

    sample_id: int


@dataclass(frozen=True)
class SampleDeleted:
    """A sample is going, with its files."""

    sample_id: int


@dataclass(frozen=True)
class SpeakersMerged:
    """The source is about to give the target their segments, and be deleted."""

    source_id: int
    target_id: int


@dataclass(frozen=True)
class SpeakerErased:
    """A speaker is deleted, and what describes their segments must go too. They still have those segments."""

    speaker_id: int
    positions: Mapping[int, Sequence[int]]
    """For each analysis, the places of those segments in its description."""


@dataclass(frozen=True)
class MatchingRequested:
    """A speaker model, a threshold or a review has changed what matching would decide."""


@dataclass(frozen=True)
class MatchingFinished:
    """Matching has caught up."""


@dataclass(frozen=True)
class ArchiveRestored:
    """A backup has filled the archive."""

    key_files: Sequence[Path]
    """Keys that may open its secrets."""


@dataclass(frozen=True)
class ServiceStarted:
    """`serve` has migrated the database, and is about to start its workers."""
