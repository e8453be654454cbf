from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field, PlainSerializer

from app.archive.descriptions.outdated import UpgradeState
from app.core.records import View
from app.core.schemas import Schema, Worded
from app.pipeline.matching.progress import MatchingState

Lack = Literal["failed", "pending", "outdated", "partly_heard"]
ASSUMED_LENGTH_MS = 3_600_000  # of a show that was not decoded to its end, and may run on into the period


class Gap(View):
    id: int
    title: str
    channel: Worded | None
    aired_at: datetime | None
    aired_on: date | None = None
    date_only: bool = False
    status: str
    error: Worded | None
    # The defaults serve reports that were frozen without these fields.
    lack: Lack = Field(default_factory=lambda gap: "failed" if gap["status"] == "failed" else "pending")
    seconds: float = Field(
        ASSUMED_LENGTH_MS / 1000, description="Its length; an hour is assumed if it was not decoded that far."
    )


class Unsearched(Schema):
    id: int
    name: str


def _matching(given: object) -> object:
    return MatchingState(given, float(not given), None) if isinstance(given, bool) else given


class Coverage(Schema):
    """What results rest on, and what they lack."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    ready: int = Field(alias="analysed_shows")
    failed: int = Field(alias="failed_shows")
    pending: int = Field(alias="pending_shows")
    outdated: int = Field(0, alias="outdated_shows", description="Analysed by an earlier method or model.")
    partly_heard: int = Field(0, alias="partly_heard_shows", description="Truncated or damaged.")
    gaps: list[Gap] = Field(description="The first hundred shows of each lack.")
    speakers_without_sample: list[Unsearched] = Field(
        [], description="They have no usable sample, so only their confirmed time is counted."
    )
    undated_shows: int = Field(description="Left out, because a period or a band was chosen.")
    suggestions: int = Field(description="Awaiting review in these shows, and not counted.")
    matching: Annotated[
        MatchingState, BeforeValidator(_matching), PlainSerializer(lambda state: state.pending, bool)
    ] = Field(description="A change of speakers or samples has yet to reach every show.")

    # The work under way, for pages.
    upgrade: UpgradeState = Field(UpgradeState(0, 0, 0, 0, 0), exclude=True)
    is_enrolling: bool = Field(False, exclude=True)
    has_worker: bool = Field(True, exclude=True)

    def unlisted(self, lack: Lack) -> int:
        return max(0, int(getattr(self, lack)) - sum(gap.lack == lack for gap in self.gaps))

    @property
    def shows(self) -> int:
        return self.ready + self.failed + self.pending

    @property
    def is_working(self) -> bool:
        return bool(self.pending or self.upgrade.waiting or self.is_enrolling or self.matching.pending)

    @property
    def is_searched(self) -> bool:
        """Every speaker has been looked for in every show, if only as an earlier method described it."""
        is_behind = self.pending or self.is_enrolling or self.matching.pending
        return not (is_behind or self.failed or self.upgrade.unsearchable)

    @property
    def is_complete(self) -> bool:
        return self.is_searched and not (self.upgrade.waiting or self.upgrade.skipped or self.partly_heard)
