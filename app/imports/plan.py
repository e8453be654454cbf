"""Works out what a folder's import will do, before any of it is done."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from app.errors import Invalid
from app.imports.catalogue import Entry, read_catalogue
from app.imports.conventions import Conventions
from app.imports.folders import files_in, is_recording, name_of
from app.imports.listing import Listing
from app.imports.service import Recording


@dataclass
class Plan:
    recordings: list[Recording] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def plan_import(
    folder: Path, conventions: Conventions, catalogue: Path | None = None, leave_out: Collection[Path] = ()
) -> Plan:
    """`folder` may also be one file. A catalogue that cannot be trusted raises `Invalid`."""
    plan, paths = Plan(), []
    for path in files_in(folder, leave_out) if folder.is_dir() else [folder]:
        if is_recording(path):
            paths.append(path)
        else:
            plan.warnings.append(f"{name_of(path)}: left out, since it is not a recording with sound.")
    listed = _match(catalogue, paths, conventions, plan.warnings) if catalogue else {}
    for path in paths:
        named = conventions.read_name(name_of(path))
        stated = [
            replace(
                listing,
                channel=listing.channel or conventions.channel or named.channel,
                aired_at=listing.aired_at or named.aired_at,
                date_only=(listing if listing.aired_at else named).date_only,
            ).in_zone(conventions.zone)
            for listing in listed.get(path) or ([Listing()] if conventions.channel else [])
        ]
        if named.doubt and not all(each.channel and each.aired_at for each in stated or [named]):
            plan.warnings.append(f"{name_of(path)}: {named.doubt}")
        plan.recordings.append(Recording(path, named, stated))
    return plan


def _match(
    catalogue: Path, paths: list[Path], conventions: Conventions, warnings: list[str]
) -> dict[Path, list[Listing]]:
    table = read_catalogue(catalogue, conventions.order)
    if table.ignored_columns:
        warnings.append(f"{catalogue.name}: these columns are not used: {', '.join(table.ignored_columns)}.")
    by_name: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        for name in {_key(path.name), _key(path.stem)}:
            by_name[name].append(path)
    listed: dict[Path, list[Listing]] = defaultdict(list)
    missing = []
    for entry in table.entries:
        try:
            if found := _find(entry, by_name):
                listed[found].append(entry.listing.in_zone(conventions.zone))
            else:
                missing.append(f'{catalogue.name}: line {entry.line}: no recording is named "{entry.file}".')
        except Invalid as error:
            raise Invalid(f"{catalogue.name}: line {entry.line}: {error}") from None
    unlisted = [name_of(path) for path in paths if path not in listed]
    if missing and unlisted:
        raise Invalid(f"{missing[0]} Is it {unlisted[0]}, which has no row? Correct the row, or remove it.")
    warnings += missing + [f"{name}: has no row in {catalogue.name}." for name in unlisted]
    return listed


def _key(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", text).casefold().replace("\\", "/")).strip()


def _find(entry: Entry, by_name: dict[str, list[Path]]) -> Path | None:
    """The file of that name whose folders agree best: the row may be from another machine."""
    parts = PurePosixPath(_key(entry.file)).parts
    candidates = by_name.get(parts[-1], []) if parts else []

    def agreement(path: Path) -> tuple[int, bool, int]:
        folders = zip(reversed(parts[:-1]), map(_key, reversed(path.parent.parts)), strict=False)
        shared = [*(ours == theirs for ours, theirs in folders), False].index(False)
        return shared, entry.file.endswith(path.name), -len(path.parts) if shared == len(parts) - 1 else 0

    best = max(map(agreement, candidates), default=None)
    found = [path for path in candidates if agreement(path) == best]
    if len(found) > 1:
        raise Invalid(f'"{entry.file}" could be {found[0]} or {found[1]}. Give its folder and extension.')
    return found[0] if found else None
