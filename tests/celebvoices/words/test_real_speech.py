import csv

import numpy as np
import pytest

from celebvoices.base.recording import scratch_recording
from celebvoices.media.decode import Audio
from celebvoices.words.passages import Passage, cut_passages
from celebvoices.words.text import text_of
from celebvoices.words.transcriber import Transcriber


def heard(network, *sounds):
    """Each sound is a turn of a voice of its own."""
    with scratch_recording() as recording:
        turns = []
        for voice, sound in enumerate(sounds):
            start = recording.frames
            recording.append(sound)
            turns.append(Passage(start, recording.frames, voice))
        passages = cut_passages(turns, recording.read, recording.frames)
        return sorted(
            each for batch in Transcriber(network, 2).transcribe(recording, passages) for each in batch
        )


def sound(path, start=0, end=6):
    return np.concatenate(list(Audio(path, start=start, end=end)))


def test_speech_gets_timed_words_and_another_language_music_and_silence_get_none(word_network, shared):
    background, shows = shared / "corpus/background", shared / "corpus/words/shows"
    with (background / "speakers.tsv").open() as listing:
        thai = next(row["path"] for row in csv.DictReader(listing, delimiter="\t") if row["language"] == "th")
    portuguese, english, foreign, music, silence = heard(
        word_network,
        sound(shows / "pt-read.opus", 101, 109.5),
        sound(shows / "en-call.opus", 38.5, 47),
        sound(background / thai),
        sound(background / "music/Nevermore.opus", 5, 9),
        np.zeros(32000, np.float32),
    )
    assert text_of(portuguese.words).startswith("O acidente ocorreu em grande altitude no terreno montanhoso")
    assert portuguese.words[-1].text == "inimigo."
    assert (portuguese.words[0].start_ms, portuguese.words[-1].end_ms) == pytest.approx((420, 7820), abs=300)
    assert "increased 3.7% versus last year." in text_of(english.words)
    assert (foreign.words, music.words, silence.words) == ([], [], [])
    assert (portuguese.is_unclear, foreign.is_unclear) == (False, True)
