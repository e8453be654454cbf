"""Whether two shows with one start time are recordings of the same broadcast, and not parts of a programme.

one       |aaaa  bbbbbb   aaa  cc|
a copy    |aaaaa  bbbbbb   aaa  |        the same people start and stop, all by the same lag
a part    |bb aaaaaaa  cccc  bbbb|
"""

import numpy as np

from app.archive.counting.packing import Records

MOST_LAG_MS = 5000
"""Between two recorders that were set for the same time."""
SLACK_MS = 500
FEWEST_EDGES = 3
"""That line up; they must also be half of those that could."""


def are_copies(one: Records, other: Records, shared_ms: int) -> bool:
    lags, possible = [], np.zeros(2, int)
    for edge in ("start_ms", "end_ms"):
        # Where a file begins or ends, every turn is cut off alike.
        ours, theirs = (each[(each[edge] > 1000) & (each[edge] < shared_ms - 1000)] for each in (one, other))
        possible += len(ours), len(theirs)
        for speaker in np.intersect1d(ours["speaker"], theirs["speaker"]):
            times, candidates = (np.unique(each[edge][each["speaker"] == speaker]) for each in (ours, theirs))
            firsts, lasts = np.searchsorted(candidates, [times - MOST_LAG_MS, times + MOST_LAG_MS])
            lags += [candidates[a:b] - time for time, a, b in zip(times, firsts, lasts, strict=True)]
    ordered = np.sort(np.concatenate([[], *lags]))
    lined_up = np.searchsorted(ordered, ordered + SLACK_MS, "right") - np.arange(len(ordered))
    return bool(lined_up.max(initial=0) >= max(FEWEST_EDGES, possible.min() / 2))
