"""What an installation can set about the engine."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

EngineName = Literal["classic", "neural"]
EngineChoice = Literal["auto", "classic", "neural"]
Precision = Literal["auto", "f32"]


@dataclass(frozen=True)
class EngineOptions:
    models: Path | None = None
    """A folder that is searched for the networks before the hub is asked. Never written to."""
    cache: Path | None = None
    """Where compiled networks are kept; the user's cache folder when unset."""
    background: Path | None = None
    """A file made by `train-background`, in place of the shipped one."""
    device: str = "CPU"
    """The OpenVINO device that runs the networks."""
    precision: Precision = "auto"
    """`auto` runs the networks in the fastest number format that keeps their accuracy."""
    threads: int | None = None
    """Cores that one analysis may use; all of them when unset."""
    score_threshold: float | None = None
    """Name a segment when the deciding score passes this, in place of the calibrated confidence."""
    named_confidence: float = 0.8
    suggested_confidence: float = 0.3

    @property
    def cache_folder(self) -> Path:
        return self.cache or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "celebvoices"

    @property
    def cores(self) -> int:
        return self.threads or os.process_cpu_count() or 1
