"""Writing files so that a reader never sees half of one."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import fsync
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path`, safely on disk, if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.partial")
    try:
        yield draft
        with draft.open("rb") as file:
            fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save_arrays(path: Path, **arrays: Any) -> None:
    """An .npz file without pickles. A value of None is left out."""
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(
            file, allow_pickle=False, **{name: value for name, value in arrays.items() if value is not None}
        )
