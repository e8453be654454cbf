"""Analysis: from audio to a description. `scan` and the workers both come through here."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from celebvoices.base.arrays import FRAME_MS, FRAMES_PER_SECOND, Floats, sum_by, unit
from celebvoices.base.errors import NotEnoughSpeech
from celebvoices.base.messages import Message
from celebvoices.base.options import EngineName, EngineOptions
from celebvoices.base.recording import Recording, scratch_recording
from celebvoices.base.spans import Span, length
from celebvoices.classic.background import load_background
from celebvoices.classic.frontend import enrolment_statistics, statistics_of, voiced_frames
from celebvoices.classic.packing import Packed, Rows, pack
from celebvoices.features.degrade import telephone
from celebvoices.runtime.cores import Cores
from celebvoices.runtime.networks import VOICE, fetch
from celebvoices.segmentation.activity import Segmenter
from celebvoices.segmentation.chunks import alone, cut_chunks, heard_seconds, solo_frames
from celebvoices.segmentation.clustering import LIKENESS, Likeness
from celebvoices.segmentation.diarization import find_tracks, find_turns
from celebvoices.segmentation.embedding import Embedded, Embedder
from celebvoices.segmentation.overlaps import cut_off_drowned
from celebvoices.segmentation.turns import Turn
from celebvoices.voices.description import (
    TRACE_SECONDS,
    VOICEPRINT_SIZE,
    Description,
    SampleDescription,
    Segment,
)
from celebvoices.voices.tags import model_tag
from celebvoices.voices.voiceprint import Voiceprinter

type Progress = Callable[[float], None]
"""Told how much work is done, in seconds of the audio. It may raise to stop the analysis."""

SAMPLE_LIKENESS = {
    "classic": Likeness(3.0, 0.13, 0.4, 0.55, 0.5, steady=False),
    "neural": Likeness(1.5, 0.3, 0.68, 0.68, 0.72, by_voices=0),
}
"""A second person in a sample would get its name in every show, so a doubtful stretch is left out."""
LISTENED, CHUNKED = 0.35, 0.9
"""The share of the work that is done when each stage ends."""


def _ignore(seconds: float) -> None: ...


class Engine:
    """Slow to build; any number of threads may then use it at once."""

    def __init__(self, name: EngineName, options: EngineOptions) -> None:
        self.name = name
        self._background = load_background(options.background)
        self.model = model_tag(name, options.background)
        self._segmenter = Segmenter(name, options)
        self._voiceprinter = Voiceprinter(fetch(VOICE, options.models), options) if name == "neural" else None
        # A spare thread prepares the next input while the others wait for a network.
        self._cores = Cores(options.threads or options.cores + 1)
        timbre = self._background.timbre
        self._embedder = (
            Embedder(self._voiceprinter, VOICEPRINT_SIZE, self._cores.map)
            if self._voiceprinter
            else Embedder(
                lambda signal, _: timbre(voiced_frames(signal)), timbre.projection.shape[1], self._cores.map
            )
        )

    def analyse(self, blocks: Iterable[Floats], progress: Progress = _ignore) -> Description:
        """Find a show's segments and describe them. `blocks` are mono, at 16 kHz."""
        with scratch_recording() as recording:
            heard = self._listen(blocks, recording, progress, skim=self.name == "neural")
            turns = find_turns(heard, self._embedder, LIKENESS[self.name], recording)
            hear = partial(self._embedder.vector, recording)
            turns = cut_off_drowned(turns, heard.chunks, heard.vectors, hear, self._cores.map)
            return self._describe(recording, turns, heard, _stage(progress, recording, CHUNKED, 1))

    def describe_spans(self, blocks: Iterable[Floats], spans: Sequence[Span]) -> Description:
        """Describe segments that somebody else marked, sorted by start. Each counts as a voice of its own."""
        with scratch_recording() as recording:
            for block in blocks:
                recording.append(block)
            chunks = cut_chunks([[span] for span in spans], max((end for _, end in spans), default=0))
            turns = [Turn(voice, *span) for voice, span in enumerate(spans)]
            for index, chunk in enumerate(chunks):
                turns[chunk.track].chunks.append(index)
            return self._describe(recording, turns, self._embedder.embed(chunks, recording, _ignore), _ignore)

    def describe_sample(self, blocks: Iterable[Floats], progress: Progress = _ignore) -> SampleDescription:
        """Describe the voice that speaks longest, leaving out any other."""
        with scratch_recording() as recording:
            heard = self._listen(blocks, recording, progress)
            turns = find_turns(heard, self._embedder, SAMPLE_LIKENESS[self.name], recording)
            voice = np.bincount([t.voice for t in turns], [t.end - t.start for t in turns], 1).argmax()
            own = sorted(
                {i for t in turns if t.voice == voice for i in t.chunks if not heard.chunks[i].overlapped}
            )
            kept = [heard.chunks[index] for index in own]
            spans = sorted(span for chunk in kept for span in chunk.heard)
            if (seconds := length(spans) / FRAMES_PER_SECOND) < 1:
                raise NotEnoughSpeech(Message("sample_too_short", seconds=f"{seconds:.2g}"))

            def read(spans: list[Span]) -> Floats:
                progress(CHUNKED * recording.frames / FRAMES_PER_SECOND)
                return recording.read(spans)

            voiceprints = None
            if voiceprinter := self._voiceprinter:
                by_phone = self._cores.map(
                    lambda chunk: voiceprinter(telephone(read(chunk.heard)), True), kept
                )
                voiceprints = unit(heard_seconds(kept) @ np.array([heard.vectors[own], list(by_phone)]))
            stats = enrolment_statistics(self._background.space.ubm, spans, read, self._cores.map)
            dropped = [(t.start * FRAME_MS, t.end * FRAME_MS) for t in turns if t.voice != voice]
            return SampleDescription(
                self.name, self.model, length(spans) * FRAME_MS, dropped, voiceprints, Packed([pack(stats)])
            )

    def _listen(
        self, blocks: Iterable[Floats], recording: Recording, progress: Progress, skim: bool = False
    ) -> Embedded:
        tracks = find_tracks(
            blocks, recording, self._segmenter, self._cores.map, lambda done: progress(done * LISTENED)
        )
        chunks = cut_chunks(tracks, recording.frames)
        return self._embedder.embed(chunks, recording, _stage(progress, recording, LISTENED, CHUNKED), skim)

    def _describe(
        self, recording: Recording, turns: list[Turn], heard: Embedded, report: Progress
    ) -> Description:
        solo = solo_frames([(turn.start, turn.end) for turn in turns], max((t.end for t in turns), default=0))

        def classic(turn: Turn) -> tuple[Rows, float]:
            whole = [(turn.start, turn.end)]
            stats = statistics_of(self._background.space.ubm, alone(whole, solo) or whole, recording.read)
            return pack(stats), self._background.leaning(stats)

        statistics, leanings = [], []
        for rows, leaning in self._cores.map(classic, turns):
            statistics.append(rows)
            leanings.append(leaning)
            report(len(statistics) / len(turns))

        weights = heard_seconds(heard.chunks)
        seconds, narrowband = np.zeros(len(turns), np.float32), np.zeros(len(turns), bool)
        sums = np.zeros((len(turns), VOICEPRINT_SIZE), np.float32)
        for index, turn in enumerate(turns):
            own = weights[turn.chunks]
            alone_frames = int(solo[turn.start : turn.end].sum())
            seconds[index] = min(float(own.sum()), alone_frames / FRAMES_PER_SECOND) + TRACE_SECONDS
            narrowband[index] = own @ heard.narrowband[turn.chunks] > own.sum() / 2
            if self._voiceprinter and turn.chunks:
                sums[index] = own @ heard.vectors[turn.chunks]
        female = sum_by(np.array([turn.voice for turn in turns], int), np.array(leanings) * seconds) > 0
        return Description(
            self.name,
            self.model,
            recording.frames * FRAME_MS,
            tuple(
                Segment(
                    t.start * FRAME_MS,
                    t.end * FRAME_MS,
                    t.voice,
                    "f" if female[t.voice] else "m",
                    not t.chunks,
                )
                for t in turns
            ),
            seconds,
            narrowband,
            unit(sums) if self._voiceprinter else None,
            Packed(statistics),
        )


def _stage(progress: Progress, recording: Recording, first: float, last: float) -> Progress:
    """Turns the share of one stage into seconds of the whole analysis."""
    return lambda share: progress((first + share * (last - first)) * recording.frames / FRAMES_PER_SECOND)
