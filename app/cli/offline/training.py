"""`train-background`: a background model from a folder of speech."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from app.cli.offline.genders import read_genders
from app.cli.offline.scanner import console, progress_bars
from app.core.folders import files_in, is_recording
from app.core.settings import get_settings
from celebvoices.base.arrays import Floats
from celebvoices.base.errors import CelebvoicesError, MediaError
from celebvoices.classic.background import load_background
from celebvoices.classic.frontend import normalised, voiced_frames
from celebvoices.classic.training import SPEECH_FRAMES, Talker, train_background
from celebvoices.media.decode import Audio
from celebvoices.runtime.cores import Cores
from celebvoices.segmentation.activity import Segmenter
from celebvoices.segmentation.diarization import speech_of

MAX_FILES = 2000
READ_BLOCKS = 18
"""Blocks of ten seconds: only the start of a long file is heard."""


def _guess_gender(speech: Floats) -> str:
    shipped = load_background(None)
    stats = shipped.space.ubm.statistics(normalised(voiced_frames(speech)))
    return "f" if shipped.leaning(stats) > 0 else "m"


def train_from(folder: Path, out: Path) -> None:
    paths = [path for path in files_in(folder) if path.suffix.lower() != ".tsv" and is_recording(path)]
    if len(paths) > MAX_FILES:
        raise CelebvoicesError(f"{folder} has {len(paths)} recordings. Choose {MAX_FILES} at most.")
    genders = read_genders(folder, paths)
    out.parent.mkdir(parents=True, exist_ok=True)
    options = get_settings().engine_options
    segmenter, cores = Segmenter("classic", options), Cores(options.cores)

    def hear(index: int) -> Talker | None:
        try:
            speech = speech_of(islice(Audio(paths[index]), READ_BLOCKS), segmenter, SPEECH_FRAMES)
        except MediaError as error:
            console.print(f"Warning: skipped {paths[index]}. {error}")
            return None
        if speech is None:
            return None
        return Talker.hear(speech, genders.get(paths[index]) if genders else _guess_gender(speech), index)

    with progress_bars() as bars:
        bar, stages = bars.add_task("", total=1), set()

        def progress(stage: str, share: float) -> None:
            if stage not in stages:
                stages.add(stage)
                console.print(f"{stage}...")
            bars.update(bar, description=stage, completed=share)

        def talkers() -> Iterator[Talker]:
            for done, talker in enumerate(cores.map(hear, range(len(paths))), 1):
                progress("Listening", done / len(paths))
                if talker:
                    yield talker

        heard = list(talkers())
        background = train_background(heard, cores, progress)
    background.save(out)
    console.print(
        f"Trained on {len(heard)} of {len(paths)} recordings. To use it, set CELEBVOICES_BACKGROUND={out}"
    )
