"""Analysis: from audio to a description. `scan` and the workers both come through here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import add
from tempfile import TemporaryFile

import numpy as np

from celebvoices.arrays import FRAME_MS, FRAMES_PER_SECOND, Floats, Span, divide, length, sum_by, unit
from celebvoices.classic.background import background_tag, load_background
from celebvoices.classic.frontend import normalised, voiced_frames
from celebvoices.classic.packing import Packed, Rows, pack
from celebvoices.cores import Cores
from celebvoices.description import VOICEPRINT_SIZE, Description, SampleDescription, Segment
from celebvoices.errors import NotEnoughSpeech
from celebvoices.features.degrade import telephone
from celebvoices.features.spectrum import is_narrowband
from celebvoices.networks import SEGMENTATION, VOICE, fetch
from celebvoices.neural.voiceprint import Voiceprinter
from celebvoices.options import EngineName, EngineOptions
from celebvoices.recording import Recording
from celebvoices.segmentation.activity import Listener
from celebvoices.segmentation.chunks import Chunk, alone, cut_chunks, solo_frames
from celebvoices.segmentation.clustering import Likeness
from celebvoices.segmentation.diarization import find_tracks, find_turns, heard_seconds
from celebvoices.segmentation.turns import Turn

Progress = Callable[[float], None]
"""Told how much work is done, in seconds of the audio. It may raise to stop the analysis."""

LIKENESS = {"classic": Likeness(3.0, 0.3, 0.6), "neural": Likeness(1.5, 0.45, 0.65)}
MIN_SAMPLE_FRAMES = FRAMES_PER_SECOND
NORMALISED_FRAMES = 30 * FRAMES_PER_SECOND
"""Longer speech is normalised in parts of about this length."""
LISTENING, CHUNKING = 0.35, 0.9
"""The share of the work that is done when each stage ends."""


def _ignore(seconds: float) -> None: ...


class Engine:
    """Slow to build; any number of threads may then use it at once."""

    def __init__(self, name: EngineName, options: EngineOptions) -> None:
        self.name = name
        self._background = load_background(options.background)
        self.model = f"{name}-{background_tag(options.background)}"
        self._listener = Listener(fetch(SEGMENTATION, options.models), options)
        self._voiceprinter = Voiceprinter(fetch(VOICE, options.models), options) if name == "neural" else None
        self._cores = Cores(options.cores)

    def analyse(self, blocks: Iterable[Floats], progress: Progress = _ignore) -> Description:
        """Find a show's segments and describe them. `blocks` are mono, at 16 kHz."""
        with _scratch() as recording:
            chunks, vectors = self._chunks(blocks, recording, progress)
            turns = find_turns(chunks, vectors, LIKENESS[self.name], recording)
            return self._describe(recording, turns, chunks, vectors, progress)

    def describe_turns(self, blocks: Iterable[Floats], given: Sequence[tuple[Span, int]]) -> Description:
        """Describe turns that somebody else found: each a span and a voice number, sorted by start."""
        with _scratch() as recording:
            for block in blocks:
                recording.append(block)
            chunks = cut_chunks([[span] for span, _ in given], max([end for (_, end), _ in given], default=0))
            turns = [Turn(voice, *span) for span, voice in given]
            for index, chunk in enumerate(chunks):
                turns[chunk.track].chunks.append(index)
            return self._describe(
                recording, turns, chunks, self._vectors(chunks, recording.read, _ignore), _ignore
            )

    def describe_sample(self, blocks: Iterable[Floats], progress: Progress = _ignore) -> SampleDescription:
        """Describe the voice that speaks longest, leaving out any other."""
        with _scratch() as recording:
            chunks, vectors = self._chunks(blocks, recording, progress)
            turns = find_turns(chunks, vectors, LIKENESS[self.name], recording)
            spoken = np.bincount([t.voice for t in turns], [t.end - t.start for t in turns], minlength=1)
            own = sorted({index for turn in turns if turn.voice == spoken.argmax() for index in turn.chunks})
            spans = sorted(span for index in own for span in chunks[index].heard)
            if length(spans) < MIN_SAMPLE_FRAMES:
                raise NotEnoughSpeech(
                    f"The sample has {length(spans) / FRAMES_PER_SECOND:.1f} s of speech, and at least 1 s is needed. "
                    "Use a recording in which the speaker talks for 20 s or more."
                )

            def phoned(spans: list[Span]) -> Floats:
                return telephone(recording.read(spans))

            voiceprints = None
            if self._voiceprinter:
                kept = [chunks[index] for index in own]
                voiceprints = unit(
                    heard_seconds(kept) @ np.stack([vectors[own], self._vectors(kept, phoned, _ignore)])
                )
            statistics = self._cores.map(lambda read: self._statistics(spans, read), (recording.read, phoned))
            dropped = [(t.start * FRAME_MS, t.end * FRAME_MS) for t in turns if t.voice != spoken.argmax()]
            return SampleDescription(
                self.name,
                self.model,
                length(spans) * FRAME_MS,
                dropped,
                voiceprints,
                Packed(list(statistics)),
            )

    def _chunks(
        self, blocks: Iterable[Floats], recording: Recording, progress: Progress
    ) -> tuple[list[Chunk], Floats]:
        tracks = find_tracks(
            blocks, recording, self._listener, self._cores, lambda done: progress(done * LISTENING)
        )
        chunks = cut_chunks(tracks, recording.frames)
        return chunks, self._vectors(chunks, recording.read, _stage(progress, recording, LISTENING, CHUNKING))

    def _vectors(
        self, chunks: list[Chunk], read: Callable[[list[Span]], Floats], progress: Progress
    ) -> Floats:
        def vector(chunk: Chunk) -> Floats:
            signal = read(chunk.heard)
            return (
                self._voiceprinter(signal)
                if self._voiceprinter
                else self._background.timbre(voiced_frames(signal))
            )

        vectors = []
        for found in self._cores.map(vector, chunks):
            vectors.append(found)
            progress(len(vectors) / len(chunks))
        return np.array(vectors, np.float32)

    def _statistics(self, spans: list[Span], read: Callable[[list[Span]], Floats]) -> Rows:
        parts = divide(spans, max(round(length(spans) / NORMALISED_FRAMES), 1))
        ubm = self._background.space.ubm
        return pack(reduce(add, (ubm.statistics(normalised(voiced_frames(read(part)))) for part in parts)))

    def _describe(
        self,
        recording: Recording,
        turns: list[Turn],
        chunks: list[Chunk],
        vectors: Floats,
        progress: Progress,
    ) -> Description:
        solo = solo_frames([(turn.start, turn.end) for turn in turns], max([t.end for t in turns], default=0))
        space, female = self._background.space, self._background.female
        report = _stage(progress, recording, CHUNKING, 1)

        def describe(turn: Turn) -> tuple[Rows, bool, float]:
            spans = alone([(turn.start, turn.end)], solo) or [(turn.start, turn.end)]
            return (
                self._statistics(spans, recording.read),
                is_narrowband(recording.read(divide(spans, length(spans) // NORMALISED_FRAMES + 1)[0])),
                length(spans) / FRAMES_PER_SECOND,
            )

        described = []
        for found in self._cores.map(describe, turns):
            described.append(found)
            report(len(described) / len(turns))
        statistics = Packed([rows for rows, _, _ in described])
        seconds = np.array([heard for _, _, heard in described], np.float32)
        leanings = [
            unit(space.supervectors(statistics.unpack(len(space.ubm.weights), [index])))[0] @ female[:-1]
            + female[-1]
            for index in range(len(turns))
        ]
        women = sum_by(np.array([turn.voice for turn in turns], int), np.array(leanings) * seconds) > 0
        voiceprints = None
        if self._voiceprinter:
            weights = heard_seconds(chunks)
            sums = [
                weights[turn.chunks] @ vectors[turn.chunks] if turn.chunks else np.zeros(VOICEPRINT_SIZE)
                for turn in turns
            ]
            voiceprints = unit(np.array(sums, np.float32).reshape(-1, VOICEPRINT_SIZE))
        return Description(
            self.name,
            self.model,
            recording.frames * FRAME_MS,
            tuple(
                Segment(t.start * FRAME_MS, t.end * FRAME_MS, t.voice, "f" if women[t.voice] else "m")
                for t in turns
            ),
            seconds,
            np.array([narrow for _, narrow, _ in described], bool),
            voiceprints,
            statistics,
        )


@contextmanager
def _scratch() -> Iterator[Recording]:
    with TemporaryFile(prefix="celebvoices-") as file:
        yield Recording(file)


def _stage(progress: Progress, recording: Recording, first: float, last: float) -> Progress:
    """Turns the share of one stage into seconds of the whole analysis."""
    return lambda share: progress((first + share * (last - first)) * recording.frames / FRAMES_PER_SECOND)
