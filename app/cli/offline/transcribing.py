"""The word network, set up for one command."""

from pathlib import Path
from typing import Any

from app.cli.offline.scanner import console, progress_bars
from app.core.settings import get_settings
from celebvoices.base.arrays import FRAME_MS
from celebvoices.base.recording import scratch_recording
from celebvoices.media.decode import Audio
from celebvoices.voices.description import Description
from celebvoices.words import DOWNLOAD_BYTES
from celebvoices.words.passages import Passage, cut_passages
from celebvoices.words.preparing import is_prepared, prepare
from celebvoices.words.text import Word, is_mostly_in, owners, text_of
lazy from celebvoices.words.network import WordNetwork
lazy from celebvoices.words.transcriber import Heard, Transcriber


def prepare_words() -> Path:
    options = get_settings().engine_options
    if not is_prepared(options):
        console.print(f"Preparing the word network, once. Its download is {DOWNLOAD_BYTES / 1e9:.1f} GB.")
    with progress_bars() as bars:
        bar = bars.add_task("Word network", total=1)
        return prepare(options, lambda share: bars.update(bar, completed=share))


def load_transcriber() -> Transcriber:
    options = get_settings().engine_options
    return Transcriber(WordNetwork(prepare_words(), options), options.cores)


def words_by_segment(transcriber: Transcriber, show: Path, description: Description) -> list[dict[str, Any]]:
    """What `--words` adds to each segment's row."""
    heard: list[Heard] = []
    turns = [Passage(s.start_ms // FRAME_MS, s.end_ms // FRAME_MS, s.voice) for s in description.segments]
    with scratch_recording() as recording, progress_bars() as bars:
        for block in Audio(show):
            recording.append(block)
        passages = cut_passages(turns, recording.read, recording.frames)
        bar = bars.add_task(f"{show.name}: words", total=len(passages))
        for batch in transcriber.transcribe(recording, passages):
            heard += batch
            bars.advance(bar, len(batch))
    words = sorted(word for each in heard for word in each.words)
    unclear = [each[:2] for each in heard if each.is_unclear]
    spans = [(segment.start_ms, segment.end_ms) for segment in description.segments]
    own: list[list[Word]] = [[] for _ in spans]
    for word, owner in zip(words, owners(words, spans), strict=True):
        if owner is not None:
            own[owner].append(word)
    return [
        {
            "transcribed": bool(said) or not is_mostly_in(span, unclear),
            "text": text_of(said),
            "words": [{"start": start / 1000, "end": end / 1000, "text": text} for start, end, text in said],
        }
        for span, said in zip(spans, own, strict=True)
    ]
