"""`scan`: a JSON and an RTTM file for each show."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from app.cli.offline.scanner import Scanner, console
from app.core.folders import name_of
from celebvoices.base.errors import CelebvoicesError, MediaError
from celebvoices.base.options import EngineChoice
from celebvoices.matching.rttm import LabelledSpan, format_rttm, labelled_spans
from celebvoices.voices.description import Description
lazy from app.cli.offline.transcribing import add_words, load_transcriber, prepare_words


def scan_shows(
    shows: list[Path], speakers: Path | None, out: Path, engine: EngineChoice | None, words: bool
) -> int:
    """Returns how many shows failed. A failed show leaves no result, not even an earlier one."""
    shows = list(dict.fromkeys(shows))
    stem, times = Counter(show.stem.casefold() for show in shows).most_common(1)[0]
    if times > 1:
        raise CelebvoicesError(
            f"{times} shows are called {stem}, so their results would collide. Scan them separately."
        )
    out.mkdir(parents=True, exist_ok=True)
    if words:
        prepare_words()
    scanned = list(_scan_each(Scanner(engine, speakers), shows, out))
    if words and scanned:
        # Only now, and without the engine: both networks at once would pass 2 GB on a long show.
        transcriber = load_transcriber()
        for show in list(scanned):
            with _reporting(show, out, on_failure=scanned.remove):
                add_words(transcriber, show, out / f"{show.stem}.json")
    return len(shows) - len(scanned)


@contextmanager
def _reporting(
    show: Path, out: Path, on_failure: Callable[[Path], None] = lambda show: None
) -> Iterator[None]:
    try:
        yield
    except MediaError as error:
        console.print(f"Error: {show} failed. {error}")
        for suffix in ("json", "rttm"):
            (out / f"{show.stem}.{suffix}").unlink(missing_ok=True)
        on_failure(show)


def _scan_each(scanner: Scanner, shows: list[Path], out: Path) -> Iterator[Path]:
    """Yields those that did not fail."""
    for show in shows:
        with _reporting(show, out):
            _scan(scanner, show, out)
            yield show


def _scan(scanner: Scanner, show: Path, out: Path) -> None:
    description, notes = scanner.analyse(show)
    turns, segments = _match(scanner, description)
    notes = notes if segments else [*notes, "No speech was found."]
    result = {
        "show": name_of(show),
        "engine": description.engine,
        "duration": description.duration_ms / 1000,
        "notes": notes,
        "segments": segments,
    }
    (out / f"{show.stem}.json").write_text(json.dumps(result, ensure_ascii=False, indent=1), "utf-8")
    (out / f"{show.stem}.rttm").write_text(format_rttm(name_of(Path(show.stem)), turns), "utf-8")
    counts = Counter(row["status"] for row in segments)
    console.print(
        f"{name_of(show)}: {len(segments)} segments,",
        f"{counts['named']} named, {counts['suggested']} suggested.",
        *notes,
    )


def _match(scanner: Scanner, description: Description) -> tuple[list[LabelledSpan], list[dict[str, Any]]]:
    """The segments for the RTTM file, and for the JSON file."""
    scores = scanner.matcher.scores(description, scanner.gallery)
    matches = scanner.matcher.judge(description, scores, scanner.gallery)
    turns, rows = labelled_spans(description.segments, matches, scanner.names), []
    for index, (segment, match) in enumerate(zip(description.segments, matches, strict=True)):
        speaker = None if match.speaker is None else scanner.names[match.speaker]
        nearest = match.speaker
        if nearest is None and scores:
            nearest = int(scores.get("voiceprint", scores["combined"])[index].argmax())
        rows.append(
            {
                "start": segment.start_ms / 1000,
                "end": segment.end_ms / 1000,
                "duration": (segment.end_ms - segment.start_ms) / 1000,
                "label": turns[index][2],
                "voice": segment.voice + 1,
                "gender": segment.gender,
                "status": match.status,
                "speaker": speaker,
                "confidence": match.confidence,
                "nearest": None if nearest is None else scanner.names[nearest],
                "scores": {name: round(float(table[index, nearest]), 3) for name, table in scores.items()},
            }
        )
    return turns, rows
