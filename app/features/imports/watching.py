"""Which of a watched folder's files to look at now, so that a round costs the same in a tree of any size.

It polls, since a network share sends no events. Each round takes what has lately changed, and a share of the
rest in rotation. A folder is listed only when it has changed.
"""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from app.core.folders import entries_of, stamp_of

FOLDERS_A_ROUND, FILES_A_ROUND = 100, 100
LIVELY_SECONDS = 600


class _Rotation:
    """Paths with their last stamps, the longest unvisited first."""

    def __init__(self, a_round: int) -> None:
        self._a_round = a_round
        self._stamps: dict[Path, str | None] = {}
        self._lively_until: dict[Path, float] = {}
        self.wanted: set[Path] = set()
        """Due in the next round."""

    def add(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self._stamps:
                self._stamps[path] = None
                self.wanted.add(path)

    def due(self) -> set[Path]:
        self._lively_until = {path: end for path, end in self._lively_until.items() if end > time.monotonic()}
        return self.take_wanted().union(self._lively_until, islice(self._stamps, self._a_round))

    def take_wanted(self) -> set[Path]:
        wanted, self.wanted = self.wanted, set()
        return wanted

    def visit(self, path: Path) -> tuple[str | None, bool]:
        """Its stamp, or None if it has gone; and whether it is new or has lately changed."""
        before = self._stamps.pop(path, None)
        try:
            stamp = self._stamps[path] = stamp_of(path)
        except OSError:
            self._lively_until.pop(path, None)
            return None, False
        if before not in (None, stamp):
            self._lively_until[path] = time.monotonic() + LIVELY_SECONDS
        return stamp, before is None or path in self._lively_until


class Watcher:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders, self._files = _Rotation(FOLDERS_A_ROUND), _Rotation(FILES_A_ROUND)

    def look(self) -> Iterator[tuple[Path, str]]:
        """This round's files, with their stamps."""
        folders = self._folders.due() | {self._root}
        while folders:
            for folder in folders:
                if self._folders.visit(folder)[1]:
                    files, inner = entries_of(folder)
                    self._files.add(files)
                    self._folders.add(inner)
            folders = self._folders.take_wanted()
        for path in sorted(self._files.due()):
            if stamp := self._files.visit(path)[0]:
                yield path, stamp

    def keep_looking_at(self, path: Path) -> None:
        self._files.wanted.add(path)
