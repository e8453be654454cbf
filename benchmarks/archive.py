"""Generate a large archive to measure speed on: `python -m benchmarks.archive DATA [--hours 10000]`.

It goes to `CELEBVOICES_DATABASE_URL` if that is set, and needs the neural engine's networks. Each hour is a
show of 250 segments in 60 voices: 8 of the 500 speakers, 12 of 5,000 recurring strangers, and 40 who are
heard once. Voiceprints are random, and the real matcher decides who is who. The latest 100 hours have GMM
statistics, borrowed from the demo. The most frequent stranger has the voiceprint of `WANTED`'s samples.
"""

import os
import shutil
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import numpy as np
import typer
from rich.progress import track
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.archive.descriptions.matrices import CENTRES, EVIDENCE
from app.archive.tables.archive import lock_archive
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.speakers import Sample
from app.core.database import transaction
from app.core.migrate import migrate
from app.core.settings import get_settings
from app.core.storage import store
from app.features.demo import SUITE
from app.pipeline.analysis.grouping import quantised
from app.pipeline.engine.choice import require_model
from app.pipeline.engine.gallery import load_gallery, matcher_for
from app.pipeline.engine.loading import load_engine
from app.pipeline.matching.one_show import as_decision
from app.wiring import wire
from benchmarks.generated_rows import add_segments, add_show, add_speakers, indexed_afterwards
from benchmarks.generated_words import add_words
from celebvoices.base.arrays import Floats, Integers, unit
from celebvoices.classic.packing import Packed
from celebvoices.matching.evidence import evidence
from celebvoices.media.decode import Audio
from celebvoices.voices.description import VOICEPRINT_SIZE, Description, SampleDescription, Segment

WANTED = sorted((SUITE / "speakers/Bruno Figment").iterdir())
SPEAKERS, STRANGERS, SEGMENTS, VOICES = 500, 5000, 250, 60
HOURS_WITH_STATISTICS = 100
HOUR_MS = 3_600_000


def _zipf(first_rank: int, count: int) -> Floats:
    weights = 1 / np.arange(first_rank, first_rank + count)
    return np.asarray(weights / weights.sum())


class Population:
    """People as voiceprints. They vary in 70 directions only, so that strangers sometimes sound alike."""

    def __init__(self, wanted: Floats) -> None:
        self._random = np.random.default_rng(0)
        self._directions = np.linalg.qr(np.vstack([wanted, self._noise(69)]).T)[0].T
        self.known = self._people(SPEAKERS + STRANGERS)
        self.known[SPEAKERS] = wanted

    def _noise(self, count: int) -> Floats:
        return unit(self._random.standard_normal((count, VOICEPRINT_SIZE), np.float32))

    def _people(self, count: int) -> Floats:
        return unit(
            self._random.standard_normal((count, len(self._directions)), np.float32) @ self._directions
        )

    def heard(self, people: Floats, noise: float = 0.5) -> Floats:
        return unit(people + noise * self._noise(len(people)))

    def show(self, model: str) -> tuple[Description, Integers]:
        """An hour, and for each of its first voices which of the known people it is."""
        choose = self._random.choice
        speakers = choose(SPEAKERS, 8, False, _zipf(1, SPEAKERS))
        known = np.concatenate([speakers, SPEAKERS + choose(STRANGERS, 12, False, _zipf(10, STRANGERS))])
        self._random.shuffle(known[1:])
        people = self.heard(np.vstack([self.known[known], self._people(VOICES - len(known))]), 0.65)
        voices = self._random.permutation(
            [*range(VOICES), *choose(VOICES, SEGMENTS - VOICES, p=_zipf(2, VOICES))]
        )
        edges = np.cumsum(self._random.gamma(1.5, 1, SEGMENTS + 1) + 0.15)
        starts = (edges / edges[-1] * HOUR_MS).astype(int).tolist()
        segments = tuple(
            Segment(starts[n], starts[n + 1] - 300, voice, "f" if voice % 2 else "m")
            for n, voice in enumerate(voices.tolist())
        )
        seconds = (np.diff(starts).astype(np.float32) - 300) / 1000
        voiceprints = self.heard(people[voices])
        return Description(
            "neural", model, HOUR_MS, segments, seconds, np.zeros(SEGMENTS, bool), voiceprints, None
        ), known


def _enrol(session: Session, population: Population, borrowed: SampleDescription) -> None:
    matcher = matcher_for(get_settings().engine_options)
    for speaker, person in zip(add_speakers(session, SPEAKERS), population.known, strict=False):
        described = replace(borrowed, voiceprints=population.heard(np.stack([person, person]), 0.4))
        sample = Sample(
            speaker=speaker, filename="generated.opus", status="ready", speech_ms=described.speech_ms
        )
        sample.file = store("samples", "", partial(shutil.copyfile, WANTED[0]))
        sample.description_file = store("samples", ".npz", described.save)
        speaker.model_file = store("models", ".npz", matcher.enrol([described]).save)
        session.add(sample)


def _store(description: Description, known: Integers) -> Analysis:
    analysis = Analysis(
        engine="neural", model=description.model, duration_ms=HOUR_MS, has_video=True, track=1
    )
    analysis.file = store("descriptions", ".npz", description.save)
    analysis.first_row, analysis.row_count = EVIDENCE.append(evidence(description), len(EVIDENCE)), SEGMENTS
    analysis.first_centre = CENTRES.append(quantised(description.voice_centres()), len(CENTRES))
    # The first ids are those of the known people's voices.
    first_id = SPEAKERS + STRANGERS + 1 + (analysis.first_centre or 0)
    analysis.centre_count, analysis.first_voice_id = VOICES, first_id
    ids = [*(known + 1).tolist(), *range(first_id + len(known), first_id + VOICES)]
    analysis.voices = [[voice, voice_id] for voice, voice_id in enumerate(ids)]
    return analysis


def generate(hours: int) -> None:
    """Fill the empty archive that the settings name."""
    migrate()
    engine = load_engine()
    borrowed = engine.describe_sample(Audio(WANTED[0]))
    real = engine.analyse(Audio(SUITE / "shows/evening-news.mp4")).statistics
    with transaction() as session:
        if borrowed.voiceprint is None or real is None or session.scalar(select(Show.id).limit(1)):
            raise SystemExit("This needs an empty archive and the neural engine.")
        require_model(archive := lock_archive(session), engine.name, engine.model)
        archive.last_voice_id = SPEAKERS + STRANGERS + hours * VOICES
        _enrol(session, population := Population(borrowed.voiceprint), borrowed)
    current = load_gallery()
    with indexed_afterwards(), transaction() as session:
        for number in track(range(hours), "Generating shows"):
            description, known = population.show(engine.model)
            matches = current.matcher.decide(evidence(description), current.gallery)
            if hours - number <= HOURS_WITH_STATISTICS:
                description = replace(
                    description, statistics=Packed(list(islice(cycle(real.items), SEGMENTS)))
                )
            show = add_show(session, number, hours, _store(description, known), SEGMENTS)
            add_segments(session, show, description.segments, list(map(as_decision, matches)))


def main(data: Annotated[Path, typer.Argument(help="An empty data folder.")], hours: int = 10_000) -> None:
    wire()
    os.environ.update(CELEBVOICES_DATA=str(data), CELEBVOICES_ENGINE="neural")
    # Waiting for the disk after each of 40,000 writes would double the time.
    with patch("os.fsync"), patch("celebvoices.base.files.fsync"):
        generate(hours)
        add_words()


if __name__ == "__main__":
    typer.run(main)
