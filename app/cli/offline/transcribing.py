"""The word network, set up for one command."""

import json
from collections import defaultdict
from pathlib import Path

from app.cli.offline.scanner import console, progress_bars
from app.core.formatting import plural
from app.core.settings import get_settings
from celebvoices.base.recording import scratch_recording
from celebvoices.media.decode import Audio
from celebvoices.runtime.memory import release_memory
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
    release_memory()
    return Transcriber(WordNetwork(prepare_words(), options), options.cores)


def add_words(transcriber: Transcriber, show: Path, results: Path) -> None:
    """Give each segment in the show's JSON file its words."""
    result = json.loads(results.read_bytes())
    rows = result["segments"]
    spans = [(round(row["start"] * 1000), round(row["end"] * 1000)) for row in rows]
    heard = _hear(
        transcriber, show, [Passage.of(*span, row["voice"]) for span, row in zip(spans, rows, strict=True)]
    )
    words, unclear = (
        sorted(word for each in heard for word in each.words),
        [e[:2] for e in heard if e.is_unclear],
    )
    own: dict[int | None, list[Word]] = defaultdict(list)
    for word, owner in zip(words, owners(words, spans), strict=True):
        own[owner].append(word)
    for index, row in enumerate(rows):
        row["transcribed"] = bool(own[index]) or not is_mostly_in(spans[index], unclear)
        row["text"] = text_of(own[index])
        row["words"] = [
            {"start": start / 1000, "end": end / 1000, "text": text} for start, end, text in own[index]
        ]
    results.write_text(json.dumps(result, ensure_ascii=False, indent=1), "utf-8")
    left_out = sum(not row["transcribed"] for row in rows)
    remarks = [f"Not transcribed, as unclear or in another language: {plural(left_out, 'segment')}."] * bool(
        left_out
    )
    console.print(f"{result['show']}: {plural(len(words), 'word')}.", *remarks)


def _hear(transcriber: Transcriber, show: Path, turns: list[Passage]) -> list[Heard]:
    heard: list[Heard] = []
    with scratch_recording() as recording, progress_bars() as bars:
        for block in Audio(show):
            recording.append(block)
        passages = cut_passages(turns, recording.read, recording.frames)
        bar = bars.add_task(f"{show.name}: words", total=len(passages))
        for batch in transcriber.transcribe(recording, passages):
            heard += batch
            bars.advance(bar, len(batch))
    return heard
