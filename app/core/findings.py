"""What `doctor` asks of each part. A part's `checks.py` has a dictionary `CHECKS`, by name."""

from collections.abc import Collection, Iterator
from typing import Literal

Verdict = Literal["ok", "warning", "FAILED"]
type Findings = Iterator[tuple[Verdict, str]]


def listed(names: Collection[str], most: int = 20) -> str:
    lines = [*sorted(names)[:most], *([f"and {len(names) - most} more"] if len(names) > most else [])]
    return "".join(f"\n    {line}" for line in lines)
