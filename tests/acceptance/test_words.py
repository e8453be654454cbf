"""The figures of docs/words.md."""

import csv
import json
import subprocess
import sys
from collections import Counter, defaultdict
from statistics import fmean

from celebvoices.base.options import EngineOptions
from celebvoices.base.recording import scratch_recording
from celebvoices.media.decode import Audio
from celebvoices.words.network import WordNetwork
from celebvoices.words.passages import Passage
from celebvoices.words.preparing import prepare
from celebvoices.words.spelling import LANGUAGES
from celebvoices.words.transcriber import Transcriber
from tests.corpus import celebvoices, scan_suite


def segments_in(folder):
    return [each for path in folder.glob("*.json") for each in json.loads(path.read_text())["segments"]]


def test_the_word_error_rate(shared, tmp_path):
    scan_suite(shared, "words", tmp_path, "--words")
    scorer = [sys.executable, shared / "corpus/score_words.py", shared / "corpus/words", tmp_path]
    print(figures := json.loads(subprocess.check_output(scorer)))
    assert figures["wer"] <= 9
    assert figures["lost_lines"] <= 1


def test_conversation_is_seldom_withheld(shared, tmp_path):
    scan_suite(shared, "talk", tmp_path, "--words")
    seconds = Counter()
    for each in segments_in(tmp_path):
        seconds[each["transcribed"]] += each["duration"]
    print("not transcribed", share := seconds[False] / seconds.total())
    assert share < 0.05


def test_music_and_noise_give_no_words(shared, tmp_path):
    sounds = [
        path
        for kind in ("music", "noise", "song")
        for path in (shared / "corpus/background" / kind).iterdir()
    ]
    assert (
        celebvoices("scan", "--words", *sounds, "--out", tmp_path, models=shared / "models").returncode == 0
    )
    assert len(list(tmp_path.glob("*.json"))) == len(sounds)
    assert [each["text"] for each in segments_in(tmp_path) if each["words"]] == []


def test_other_languages_are_not_transcribed(shared):
    """A show of the last four speakers of each language, 5 s each."""
    background, paths, kept = shared / "corpus/background", defaultdict(list), {}
    for row in csv.DictReader((background / "speakers.tsv").read_text().splitlines(), delimiter="\t"):
        paths[row["language"]].append(background / row["path"])
    transcriber = Transcriber(WordNetwork(prepare(EngineOptions()), EngineOptions()), EngineOptions().cores)
    for language, own in paths.items():
        with scratch_recording() as recording:
            passages = []
            for voice, path in enumerate(own[-4:]):
                start = recording.frames
                recording.append(next(iter(Audio(path, end=4.8))))
                passages.append(Passage(start, recording.frames, voice))
            kept[language] = fmean(
                bool(each.words) for batch in transcriber.transcribe(recording, passages) for each in batch
            )
    known = {language: share for language, share in kept.items() if language.partition("-")[0] in LANGUAGES}
    others = {language: share for language, share in kept.items() if language not in known}
    print(len(known), "known", fmean(known.values()), len(others), "others", fmean(others.values()))
    print({language: share for language, share in kept.items() if share != (language in known)})
    assert fmean(known.values()) >= 0.95
    assert fmean(others.values()) <= 0.15
