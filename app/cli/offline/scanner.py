"""The engine and a folder of speakers, set up for one command."""

from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from app.core.folders import find_speakers
from app.core.settings import get_settings
from celebvoices.base.errors import CelebvoicesError, MediaError, NotEnoughSpeech
from celebvoices.base.options import EngineChoice
from celebvoices.matching.gallery import Gallery
from celebvoices.matching.matcher import Matcher
from celebvoices.media.decode import Audio
from celebvoices.runtime.networks import choose_engine
from celebvoices.voices.description import Description, SampleDescription
from celebvoices.voices.engine import Engine

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def progress_bars() -> Progress:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


class Scanner:
    def __init__(self, choice: EngineChoice | None, speakers: Path | None) -> None:
        options = get_settings().engine_options
        choice = choice or get_settings().engine
        name = choose_engine(choice, options.models)
        if name == "classic" and choice == "auto":
            console.print(
                "Using the classic engine, which finds far less. For neural, see `celebvoices models`."
            )
        self.matcher = Matcher(options)
        # A sample leaves a core idle while it is probed and listened to, so two are described at a time.
        pool = ThreadPoolExecutor(2)
        try:
            if speakers:
                pool.submit(lambda: self.matcher.classifiers.prepare())
            self.engine = Engine(name, options)
            self.samples = self._describe_speakers(speakers, pool) if speakers else {}
        finally:
            pool.shutdown(cancel_futures=True)
        self.names = list(self.samples)
        self.gallery = Gallery(
            {index: self.matcher.enrol(own) for index, own in enumerate(self.samples.values())}
        )

    def analyse(self, show: Path) -> tuple[Description, list[str]]:
        """With the decoder's notes, such as that the file is cut short."""
        audio = Audio(show)
        with progress_bars() as bars:
            bar = bars.add_task(show.name, total=audio.expected_seconds)
            return self.engine.analyse(audio, lambda done: bars.update(bar, completed=done)), list(
                map(str, audio.notes)
            )

    def _describe_speakers(self, folder: Path, pool: Executor) -> dict[str, list[SampleDescription]]:
        coming = {
            name: pool.map(self._describe_sample, files.samples + files.skipped)
            for name, files in find_speakers(folder).items()
        }
        described: dict[str, list[SampleDescription]] = {}
        with progress_bars() as bars:
            for name, outcomes in bars.track(coming.items(), description="Enrolling"):
                if samples := list(filter(None, outcomes)):
                    described[name] = samples
                else:
                    console.print(f"Warning: {name} has no usable sample, and is not looked for.")
        if not described:
            raise CelebvoicesError(
                f"{folder} has no usable sample. It should hold a folder of recordings for each speaker."
            )
        return described

    def _describe_sample(self, path: Path) -> SampleDescription | None:
        try:
            sample = self.engine.describe_sample(Audio(path))
        except (MediaError, NotEnoughSpeech) as error:
            console.print(f"Warning: skipped {path}. {error}")
            return None
        if sample.dropped:
            dropped = sum(end - start for start, end in sample.dropped) / 1000
            console.print(
                f"{path}: kept {sample.speech_ms / 1000:.1f} s, left out {dropped:.1f} s of other voices."
            )
        return sample
