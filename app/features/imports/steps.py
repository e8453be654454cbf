"""The steps of `celebvoices import`, with their progress and messages."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from app.archive.listings.conventions import Conventions
from app.archive.listings.dates import DateOrder
from app.archive.listings.listing import Listing
from app.archive.speakers.folders import enrol
from app.archive.speakers.service import find_speaker
from app.core.database import transaction
from app.core.disk import is_disk_full
from app.core.errors import Invalid
from app.core.folders import find_speakers, name_of
from app.core.formatting import plural
from app.core.migrate import migrate
from app.core.schemas import read_zone
from app.core.settings import get_settings
from app.features.imports.plan import Plan, plan_import
from app.features.imports.service import import_recording
from celebvoices.base.errors import CelebvoicesError


class ImportCommand:
    def __init__(self, dry_run: bool) -> None:
        self.dry_run, self.failures = dry_run, 0
        self.console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        migrate()

    def plan(
        self,
        folder: Path,
        catalogue: Path | None,
        speakers: Path | None,
        channel: str | None,
        zone: str | None,
        order: DateOrder | None,
    ) -> Plan:
        try:
            stated = read_zone(zone) if zone else None
        except ValueError as error:
            raise Invalid(str(error)) from None
        with transaction() as session:
            conventions = Conventions.of_archive(session, stated, get_settings().time_zone, order, channel)
        plan = plan_import(folder, conventions, catalogue, [path for path in (catalogue, speakers) if path])
        for warning in plan.warnings:
            self._say(f"Warning: {warning}", "yellow")
        if not plan.recordings:
            raise Invalid(f"There is no recording in {name_of(folder)}.")
        return plan

    def enrol(self, folder: Path) -> None:
        if not (speakers := find_speakers(folder)):
            raise Invalid(
                f"There is no recording in {name_of(folder)}. Give each speaker a folder of samples."
            )
        for number, (name, files) in enumerate(speakers.items(), 1):
            for path in files.skipped:
                self._say(f"Warning: {name}: {name_of(path)} is not a recording with sound.", "yellow")
            with self._carrying_on(name):
                with transaction() as session:
                    known = find_speaker(session, name)
                if files.samples and not self.dry_run:
                    enrol(name, files)
                whose = f"for the existing speaker {known.id}" if known else "for a new speaker"
                self._say(
                    f"[{number}/{len(speakers)}] {name}: {plural(len(files.samples), 'sample')} {whose}"
                )

    def add_shows(self, plan: Plan) -> None:
        outcomes: Counter[str] = Counter()
        sizes = [recording.path.stat().st_size for recording in plan.recordings]
        columns = *Progress.get_default_columns(), DownloadColumn()
        with Progress(
            *columns, console=self.console, transient=True, disable=not self.console.is_terminal
        ) as bar:
            task, done = bar.add_task("Reading", total=sum(sizes)), 0
            for number, (recording, size_bytes) in enumerate(zip(plan.recordings, sizes, strict=True), 1):
                label = f"[{number}/{len(sizes)}] {name_of(recording.path)}"
                with self._carrying_on(label):
                    change, notes = "found", list[str]()
                    if not self.dry_run:
                        outcome = import_recording(
                            recording, backlog=True, progress=lambda read: bar.advance(task, read)
                        )
                        change, notes = outcome.change, outcome.notes
                    outcomes[change] += 1
                    if change in ("found", "added", "updated"):
                        notes = [*map(_describe, recording.airings), *notes]
                    self._say(f"{label}: {change}" + (f" ({'; '.join(notes)})" if notes else ""))
                bar.update(task, completed=(done := done + size_bytes))
        counts = [
            plural(count, change) if change == "duplicate" else f"{count} {change}"
            for change, count in outcomes.items()
        ]
        self._say(", ".join(counts + ([f"{self.failures} failed"] if self.failures else [])) + ".")
        if outcomes["added"] or outcomes["updated"]:
            self._say(
                "They are analysed while `celebvoices serve` or a worker runs. Leave the files in place."
            )

    @contextmanager
    def _carrying_on(self, label: str) -> Iterator[None]:
        """One bad file must not stop ten thousand."""
        try:
            yield
        except (CelebvoicesError, OSError, ValidationError) as error:
            if is_disk_full(error):
                raise
            self.failures += 1
            self._say(f"{label}: {error}", "red")

    def _say(self, text: str, style: str | None = None) -> None:
        encoding = self.console.encoding
        self.console.print(text.encode(encoding, "replace").decode(encoding), style=style)


def _describe(listing: Listing) -> str:
    layout = "%Y-%m-%d, time unknown," if listing.date_only else "%Y-%m-%d %H:%M"
    when = f"{listing.aired_at:{layout}} {listing.aired_at.tzinfo}" if listing.aired_at else "undated"
    return ", ".join(filter(None, [listing.title, listing.channel or "no channel", when]))
