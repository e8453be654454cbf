"""Spreading an analysis over the cores, with threads of our own and none inside the libraries."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from threadpoolctl import threadpool_limits

type Spread = Callable[..., Iterator[Any]]
"""`Cores.map`, or the built-in `map` for one core."""


class Cores:
    def __init__(self, count: int) -> None:
        threadpool_limits(1, "blas")
        self._pool = ThreadPoolExecutor(count, "engine")
        self._ahead = 3 * count

    def map[Item, Result](self, task: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in order. Only a few tasks wait at a time, so memory stays flat and callers take turns."""
        waiting: deque[Future[Result]] = deque()
        try:
            for item in items:
                waiting.append(self._pool.submit(task, item))
                if len(waiting) > self._ahead:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            for future in waiting:
                future.cancel()
