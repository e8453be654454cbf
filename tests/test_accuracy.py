"""Fails when accuracy on real speech falls. Each bound is a little under what docs/accuracy.md reports."""

import json
from collections import Counter

import pytest

from celebvoices.base.options import EngineOptions
from celebvoices.media.decode import Audio
from celebvoices.voices.engine import Engine
from tests.corpus import scan_suite, score

BOUNDS = {
    ("neural", "studio"): ({"identity_error": 10, "false_hits_per_hour": 1.1, "der": 3}, {"precision": 99}),
    ("neural", "wild"): ({"identity_error": 12.8, "false_hits_per_hour": 2, "der": 5}, {"precision": 97.5}),
    ("neural", "sitcom"): ({}, {"precision": 96.5, "recall": 49}),
    ("neural", "talk"): ({"der": 9.5}, {}),
    ("classic", "studio"): ({"der": 13.5}, {"precision": 97.5, "recall": 66}),
    ("classic", "wild"): ({"false_hits_per_hour": 2}, {}),
    ("classic", "sitcom"): ({"identity_error": 101.5}, {}),  # it names next to nothing, and so no stranger
}
IN_ACCEPTANCE = [("neural", "studio"), ("neural", "wild"), ("classic", "studio"), ("classic", "wild")]


@pytest.mark.parametrize(("engine", "suite"), [each for each in BOUNDS if each not in IN_ACCEPTANCE])
def test_scan_with_default_settings(shared, tmp_path, engine, suite):
    check_scan(shared, tmp_path, engine, suite)


def check_scan(shared, tmp_path, engine, suite):
    at_most, at_least = BOUNDS[engine, suite]
    scan_suite(shared, suite, tmp_path, "--engine", engine)
    figures = score(shared, suite, tmp_path)
    assert all(figures[name] <= bound for name, bound in at_most.items()), figures
    assert all(figures[name] >= bound for name, bound in at_least.items()), figures
    if suite == "studio":
        assert gender_share_right(shared / "corpus/studio/shows", tmp_path) >= 0.95


def gender_share_right(shows, out):
    seconds = Counter()
    for table in shows.glob("*.tsv"):
        segments = json.loads((out / f"{table.stem}.json").read_text())["segments"]
        for start, end, _, _, gender in (line.split("\t") for line in table.read_text().splitlines()[1:]):
            for segment in segments:
                shared = min(segment["end"], float(end)) - max(segment["start"], float(start))
                seconds[segment["gender"] == gender] += max(shared, 0)
    print("gender right", seconds[True] / seconds.total())
    return seconds[True] / seconds.total()


@pytest.mark.parametrize("name", ["classic", "neural"])
def test_music_is_not_speech(shared, name):
    engine = Engine(name, EngineOptions(models=shared / "models"))
    pieces = [engine.analyse(Audio(path)) for path in (shared / "corpus/background/music").iterdir()]
    speech_ms = sum(segment.end_ms - segment.start_ms for piece in pieces for segment in piece.segments)
    print("music called speech", share := speech_ms / sum(piece.duration_ms for piece in pieces))
    assert share < 0.02
