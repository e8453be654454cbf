"""RTTM, the field's format for who spoke when."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from celebvoices.base.errors import CelebvoicesError
from celebvoices.matching.decision import Match
from celebvoices.voices.description import Segment

type LabelledSpan = tuple[int, int, str]
"""Start and end in milliseconds, and a label."""


def label_of(name: str) -> str:
    return re.sub(r"\s", "_", name)


def labelled_spans(
    segments: Iterable[Segment], matches: Iterable[Match], names: Sequence[str]
) -> list[LabelledSpan]:
    """A named segment has its speaker's name, by id; any other has its voice's number."""

    def label(segment: Segment, match: Match) -> str:
        if match.speaker is not None and match.status == "named":
            return label_of(names[match.speaker])
        return f"unknown-{segment.voice + 1}"

    return [(s.start_ms, s.end_ms, label(s, match)) for s, match in zip(segments, matches, strict=True)]


def format_rttm(recording: str, turns: Iterable[LabelledSpan]) -> str:
    return "".join(
        f"SPEAKER {label_of(recording)} 1 {start / 1000:.3f} {(end - start) / 1000:.3f} <NA> <NA> "
        f"{label_of(label)} <NA> <NA>\n"
        for start, end, label in turns
    )


def read_rttm(path: Path) -> list[LabelledSpan]:
    """Sorted by start. Lines of other types than SPEAKER are passed over."""
    turns = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        fields = line.split()
        if fields and fields[0].upper() == "SPEAKER":
            try:
                start, duration = (round(float(field.replace(",", ".")) * 1000) for field in fields[3:5])
                if start < 0 or duration < 0:
                    raise ValueError(line)
                turns.append((start, start + duration, fields[7]))
            except (ValueError, IndexError, OverflowError) as error:
                raise CelebvoicesError(
                    f"{path}, line {number}: expected SPEAKER FILE 1 START DURATION <NA> <NA> NAME."
                ) from error
    if not turns and path.stat().st_size > 4:
        raise CelebvoicesError(f"{path} has no SPEAKER line. It should be RTTM, saved as UTF-8.")
    return sorted(turns)
