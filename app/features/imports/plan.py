"""Works out what a folder's import will do, before any of it is done."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from app.archive.listings.conventions import Conventions
from app.archive.listings.listing import Listing
from app.core.errors import Invalid
from app.core.folders import files_in, is_recording, name_of
from app.features.imports.catalogue import read_catalogue
from app.features.imports.service import FoundFile


@dataclass
class Plan:
    recordings: list[FoundFile] = field(default_factory=list)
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
        channel = next((row.channel for row in listed.get(path, ()) if row.channel), None)
        named = conventions.read_name(name_of(path), channel)
        stated = [
            listing.completed_by(Listing(channel=conventions.channel)).in_zone(conventions.zone)
            for listing in listed.get(path) or ([Listing()] if conventions.channel else [])
        ]
        plan.recordings.append(recording := FoundFile(path, named, stated))
        if named.doubt and not all(each.channel and each.aired_at for each in recording.airings):
            plan.warnings.append(f"{name_of(path)}: {named.doubt}")
    return plan


def _match(
    catalogue: Path, paths: list[Path], conventions: Conventions, warnings: list[str]
) -> dict[Path, list[Listing]]:
    table = read_catalogue(catalogue, conventions.order)
    if table.ignored_columns:
        warnings.append(f"{catalogue.name}: these columns are not used: {', '.join(table.ignored_columns)}.")
    files = _Files(paths)
    listed: dict[Path, list[Listing]] = defaultdict(list)
    missing = []
    for entry in table.entries:
        try:
            if found := files.find(entry.file):
                channel = (
                    entry.listing.channel
                    or conventions.channel
                    or conventions.read_name(name_of(found)).channel
                )
                listed[found].append(entry.listing.in_zone(conventions.zone_for(channel)))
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


class _Files:
    """Recordings by each ending of their paths, with and without the extension."""

    def __init__(self, paths: list[Path]) -> None:
        self._by_ending: dict[tuple[str, ...], list[Path]] = defaultdict(list)
        self._found: dict[str, Path | None] = {}
        for path in paths:
            folders = [_key(part) for part in path.parent.parts]
            for name in {_key(path.name), _key(path.stem)}:
                for start in range(len(folders) + 1):
                    self._by_ending[*folders[start:], name].append(path)

    def find(self, file: str) -> Path | None:
        """The file of that name whose folders agree best: the row may be from another machine."""
        if file not in self._found:
            self._found[file] = self._search(file)
        return self._found[file]

    def _search(self, file: str) -> Path | None:
        parts = PurePosixPath(_key(file)).parts
        ending = next((parts[n:] for n in range(len(parts)) if parts[n:] in self._by_ending), None)
        if ending is None:
            return None

        def agreement(path: Path) -> tuple[bool, int]:
            return file.endswith(path.name), -len(path.parts) if ending == parts else 0

        best = max(map(agreement, self._by_ending[ending]))
        first, *others = (path for path in self._by_ending[ending] if agreement(path) == best)
        if others:
            raise Invalid(f'"{file}" could be {first} or {others[0]}. Give its folder and extension.')
        return first
