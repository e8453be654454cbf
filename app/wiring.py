"""How the service is put together: a show's way, the features, and who listens to what.

    upload, import, watched folder
      |  archive.shows.service.accept_show
    ShowAccepted
      |  pipeline.analysis: describe it, enrol waiting samples, match it, write its segments
      |-- SegmentsChanged -> archive.counting -> SheetsWritten -> features.alerts
    ShowPublished
      |-- pipeline.playback
      |-- pipeline.transcription -> archive.words -> QuotesChanged -> features.alerts
      '-- pipeline.upgrade, for its repeats

    SampleQueued -> pipeline.enrolment -> MatchingRequested -> pipeline.matching -> SegmentsChanged

A stage or a feature is one package and one line here. Listeners are called in this order.
"""

from app.archive import events as on
from app.core.parts import Part, install
from app.core.resources import PACKAGE
from celebvoices.base.messages import add_wording

FOUNDATION = [
    Part("core"),
    Part("jobs"),
    Part("web"),
    Part("archive"),
    Part("archive.descriptions"),
    Part("archive.shows"),
    Part("archive.counting", [on.SegmentsChanged]),
]
STAGES = [
    Part("pipeline.engine"),
    Part("pipeline.analysis", [on.ShowAccepted, on.ReanalysisRequested, on.ShowDeleted]),
    Part("pipeline.enrolment", [on.SampleQueued, on.SampleDeleted]),
    Part("pipeline.matching", [on.MatchingRequested]),
    Part("pipeline.erasure", [on.SpeakerErased]),
    Part("pipeline.upgrade", [on.ShowAccepted, on.ShowPublished, on.MatchingFinished]),
    Part(
        "pipeline.playback",
        [on.ShowAccepted, on.ShowPublished, on.ShowDeleted, on.RecordingReleased, on.SampleDeleted],
    ),
    Part("pipeline.transcription", [on.ShowPublished, on.SegmentsChanged, on.ShowDeleted, on.SpeakerErased]),
]
FEATURES = [
    Part("features.home"),
    Part("features.speakers"),
    Part("features.shows"),
    Part("features.channels"),
    Part("features.uploads"),
    Part("features.imports"),
    Part("features.segments"),
    Part("features.player"),
    Part("features.transcripts"),
    Part("features.quotes", [on.SpeakersMerged]),
    Part("features.reviews"),
    Part("features.voices"),
    Part("features.reports"),
    Part("features.exports"),
    Part("features.clips", [on.SpeakerErased]),
    Part("features.feeds", [on.SpeakersMerged]),
    Part("features.alerts", [on.SheetsWritten, on.QuotesChanged, on.SpeakersMerged, on.ArchiveRestored]),
    Part("features.jobs"),
    Part("features.accounts", [on.ServiceStarted]),
    Part("features.operations"),
    Part("features.demo", [on.ServiceStarted]),
]


def wire() -> None:
    """Every entry point calls this first. It imports no part."""
    add_wording(PACKAGE)
    install([*FOUNDATION, *STAGES, *FEATURES])
