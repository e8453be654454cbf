"""The parts that the service is put together from. `app.wiring` lists them, and lower layers ask here."""

import importlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType

from app.core.resources import PACKAGE


@dataclass(frozen=True)
class Part:
    package: str
    """Within `app`."""
    listens_to: Sequence[type] = ()
    """Its `listeners.py` has, for each of these, a function whose `event` is of that type."""


_parts: list[Part] = []


def install(parts: Sequence[Part]) -> None:
    _parts[:] = parts


def installed_parts() -> Sequence[Part]:
    if not _parts:
        raise RuntimeError("Call app.wiring.wire() first.")
    return _parts


def part_modules(name: str) -> Iterator[ModuleType]:
    """Import each part's `NAME.py`, or all of its `NAME/`."""
    for part in installed_parts():
        folder = PACKAGE.joinpath(*part.package.split("."))
        for path in (*folder.glob(f"{name}.py"), *sorted(folder.glob(f"{name}/[!_]*.py"))):
            yield importlib.import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))


def load_tables() -> None:
    """Tables refer to each other by name, so all are known before any is used."""
    list(part_modules("tables"))
