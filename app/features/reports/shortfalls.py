"""Why a row of a report may be too low: the part of the report's coverage that bears on that row.

What is lacking is laid out as if it were speech, and counted by the code that counts speech. So a gap falls
on the very days, bands and channels on which its show would have counted.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from app.archive.counting.ledger import Entry, Ledger
from app.archive.counting.packing import SEGMENT, totals_of
from app.archive.counting.selection import Dimension
from app.features.reports.totals import Line, Table
from app.pipeline.coverage.schemas import Coverage, Gap, Lack

LACKS: tuple[Lack, ...] = get_args(Lack)
_WORDS: dict[Lack, str] = {
    "failed": "failed show",
    "pending": "pending show",
    "outdated": "out-of-date show",
    "partly_heard": "partly heard show",
}


class Shortfalls:
    def __init__(self, table: Table, coverage: Coverage) -> None:
        self._coverage = coverage
        self._unsearched = {speaker.id for speaker in coverage.speakers_without_sample}
        self._their_spells = [s for s in table.source.roster.spells if s.speaker_id in self._unsearched]
        self._by: Sequence[Dimension] = [name for name in table.by if name not in ("speaker", "group")]
        # Nothing tells where the shows lie that the coverage does not list.
        self._everywhere = {lack for lack in LACKS if coverage.unlisted(lack)}
        selection = table.source.selection
        places = {"speaker_id": None, "group_id": None, "status": None}
        without = [name for name in selection.without if name != "group"]
        gaps = replace(
            table.source,
            selection=selection.model_copy(update=places | {"without": without}),
            ledger=Ledger(list(map(_as_speech, coverage.gaps))),
        )
        self._lacks: dict[tuple[Any, ...], set[Lack]] = defaultdict(set)
        for line in Table(gaps, ["speaker", *self._by]).lines():
            self._lacks[self._place(line)].add(LACKS[line.names["speaker_id"]])

    def _place(self, line: Line) -> tuple[Any, ...]:
        return tuple(line.names[dimension] for dimension in self._by)

    def of(self, line: Line) -> Iterable[str]:
        lacks = self._everywhere.union(self._lacks.get(self._place(line), ()))
        yield from (_WORDS[lack] for lack in LACKS if lack in lacks)
        if self._lacks_sample(line):
            yield "speaker without a usable sample"
        if self._coverage.matching.pending:
            yield "matching not finished"

    def _lacks_sample(self, line: Line) -> bool:
        if "speaker_id" in line.names:
            return line.names["speaker_id"] in self._unsearched
        if line.names.get("group_id"):
            return any(spell.group_id == line.names["group_id"] for spell in self._their_spells)
        if "group_id" in line.names:
            always = {s.speaker_id for s in self._their_spells if not (s.first_day or s.last_day)}
            return bool(self._unsearched - always)
        return bool(self._unsearched)


def _as_speech(gap: Gap) -> Entry:
    """One turn that fills the show, whose speaker is the number of its lack."""
    turn = np.array([(0, LACKS.index(gap.lack), 0, round(gap.seconds * 1000), 0, False)], SEGMENT)
    return Entry(gap.id, gap.channel, totals_of(turn, gap.aired_at).tobytes(), gap.date_only, gap.aired_on)
