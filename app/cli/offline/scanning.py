"""`scan`: a JSON and an RTTM file for each show."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from app.cli.offline.scanner import Scanner, console
from app.core.folders import name_of
from celebvoices.base.errors import CelebvoicesError, MediaError
from celebvoices.base.options import EngineChoice
from celebvoices.matching.rttm import LabelledSpan, format_rttm, labelled_spans
from celebvoices.voices.description import Description
lazy from app.cli.offline.transcribing import load_transcriber, words_by_segment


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
    transcriber = load_transcriber() if words else None
    scanner = Scanner(engine, speakers)
    failures = 0
    for show in shows:
        as_json, as_rttm = out / f"{show.stem}.json", out / f"{show.stem}.rttm"
        try:
            description, notes = scanner.analyse(show)
            said = words_by_segment(transcriber, show, description) if transcriber else []
        except MediaError as error:
            console.print(f"Error: {show} failed. {error}")
            as_json.unlink(missing_ok=True)
            as_rttm.unlink(missing_ok=True)
            failures += 1
            continue
        turns, segments = _match(scanner, description)
        for row, added in zip(segments, said, strict=False):
            row |= added
        notes = notes if segments else [*notes, "No speech was found."]
        result = {
            "show": name_of(show),
            "engine": description.engine,
            "duration": description.duration_ms / 1000,
            "notes": notes,
            "segments": segments,
        }
        as_json.write_text(json.dumps(result, ensure_ascii=False, indent=1), "utf-8")
        as_rttm.write_text(format_rttm(name_of(Path(show.stem)), turns), "utf-8")
        counts = Counter(row["status"] for row in segments)
        console.print(
            f"{name_of(show)}: {len(segments)} segments,",
            f"{counts['named']} named, {counts['suggested']} suggested.",
            *notes,
        )
    return failures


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
