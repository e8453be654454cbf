from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Listing:
    """What a file's name or a catalogue says of a broadcast."""

    title: str | None = None
    channel: str | None = None
    aired_at: datetime | None = None
    """Naive when it is local time in the import's zone."""
    doubt: str | None = None
    """Why something that the name seems to hold was left out."""
