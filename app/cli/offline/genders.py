"""The optional speakers.tsv of a background folder."""

from collections import defaultdict
from pathlib import Path, PureWindowsPath

from app.core.csv_reading import read_table
from celebvoices.base.errors import CelebvoicesError

HEADINGS = {"path": "path", "file": "path", "gender": "gender", "sex": "gender"}
GENDERS = {"f": "f", "female": "f", "m": "m", "male": "m"}
UNSTATED = {"", "-", "?", "n/a", "na", "none", "null", "other", "unknown"}


def read_genders(folder: Path, recordings: list[Path]) -> dict[Path, str]:
    """A row names its recording by its path within the folder, or by a file name that only one has."""
    table = next((path for path in folder.iterdir() if path.name.lower() == "speakers.tsv"), None)
    if table is None:
        return {}
    named = defaultdict(set)
    for path in recordings:
        for name in (path.relative_to(folder).as_posix(), path.name):
            named[name.casefold()].add(path)
    genders: dict[Path, str] = {}
    for line, row in read_table(table, HEADINGS, key="path").rows.items():
        gender = row.get("gender", "").casefold()
        if gender not in GENDERS.keys() | UNSTATED:
            raise CelebvoicesError(
                f"{table}, line {line}: write the gender {gender!r} as f or m, or leave it out."
            )
        paths = named[PureWindowsPath(row["path"]).as_posix().casefold()]
        if len(paths) > 1:
            raise CelebvoicesError(
                f"{table}, line {line}: several files are called {row['path']}. Add its folder."
            )
        if gender in GENDERS:
            genders |= dict.fromkeys(paths, GENDERS[gender])
    if set(genders.values()) != {"f", "m"}:
        raise CelebvoicesError(
            f"{table} must give both genders, under the heading gender, to recordings in {folder}."
        )
    return genders
