"""Suites in which everybody shares a language and a studio, put together from the corpus's `background`.

Each person there was recorded once, so their sample and their turns are two parts of one session. That makes
them easy to find: these suites test that strangers stay strangers, and say little about recall.
"""

import csv
import subprocess
import zlib
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from celebvoices.base.arrays import FRAME_SAMPLES, SAMPLE_RATE
from celebvoices.features.degrade import microphone, noisy, room
from celebvoices.features.spectrum import levelled
from celebvoices.matching.rttm import format_rttm
from celebvoices.media.decode import Audio

LANGUAGES = {
    "languages": ["et", "ca", "rw", "fy-NL", "mn", "hi", "ka", "cs", "hu", "rm-sursilv"],
    "held-out": ["pt", "ru", "fr", "de", "es", "it", "nl", "ro", "fi", "vi"],
}
"""No parameter of the neural engine is fitted or chosen on `held-out`."""
SUITES = ["languages", "languages-duets", "held-out", "held-out-duets", "crowd", "dubbed"]
SECOND_ACCOUNTS = {"0554", "0817", "0823"}
"""Common Voice knows accounts, not people. These sound like another account to the voice network (a cosine
over 0.8), so who they are is not known."""
ENROLLED_EACH = 4
SAMPLE_SHARE = 0.4
PAUSES = (0, 0, 0.1, 0.2, 0.4, 0.7)


@dataclass
class Person:
    name: str
    gender: str
    speech: np.ndarray


def people_by_language(corpus):
    """Each language's rows, the longest first. `learners` are Mandarin speakers who read English."""
    rows = csv.DictReader((corpus / "background/speakers.tsv").read_text().splitlines(), delimiter="\t")
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: -float(row["seconds"])):
        if Path(row["path"]).stem not in SECOND_ACCOUNTS:
            found["learners" if row["source"] == "speechocean762" else row["language"]].append(row)
    return found


def person(corpus, row):
    """Their speech, with the long silences between sentences cut short."""
    signal = np.concatenate(list(Audio(corpus / "background" / row["path"])))
    frames = signal[: len(signal) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    power = uniform_filter1d((frames**2).mean(axis=1), 5)
    speaking = maximum_filter1d(power > np.percentile(power, 95) / 150, 21)
    name = f"{row['language']}-{Path(row['path']).stem}"
    return Person(name, row["gender"], levelled(frames[speaking].ravel()))


def turns_of(speech, random, usual_seconds):
    """Cut at the quietest moment near each drawn length."""
    power = uniform_filter1d(speech**2, 800)
    cuts = [0]
    while True:
        near = cuts[-1] + int(max(random.lognormal(np.log(usual_seconds), 0.6), 1.5) * SAMPLE_RATE)
        if near > len(speech) - 2 * SAMPLE_RATE:
            return [speech[start:end] for start, end in pairwise([*cuts, len(speech)])]
        cuts.append(near - 4000 + int(power[near - 4000 : near + 4000].argmin()))


def in_studio(signal, studio):
    """One microphone, room and hum for all that is said there."""
    random = np.random.default_rng(zlib.crc32(studio.encode()))
    coloured = levelled(microphone(signal, random))
    wet = coloured + levelled(room(coloured, random))
    return wet + (noisy(wet, random) - wet) / 4


def write_sound(path, signal):
    path.parent.mkdir(parents=True, exist_ok=True)
    raw = ["-f", "f32le", "-ar", str(SAMPLE_RATE), "-i", "-"]
    command = ["ffmpeg", "-v", "error", "-y", *raw, "-b:a", "32k", "-compression_level", "0", path]
    subprocess.run(command, input=levelled(signal).astype(np.float32).tobytes(), check=True)


def write_show(suite, name, studio, turns, random):
    """`turns` are names and signals, in order."""
    parts, truth, at = [], [], 0
    for who, signal in turns:
        parts += [np.zeros(round(random.choice(PAUSES) * SAMPLE_RATE), np.float32), signal]
        start = at + len(parts[-2])
        at = start + len(signal)
        truth.append((start * 1000 // SAMPLE_RATE, at * 1000 // SAMPLE_RATE, who))
    write_sound(suite / "shows" / f"{name}.opus", in_studio(np.concatenate(parts), studio))
    (suite / "shows" / f"{name}.rttm").write_text(format_rttm(name, truth))


def enrol(suite, somebody, studio):
    """Their first seconds become a sample, and are not heard in any show."""
    cut = int(len(somebody.speech) * SAMPLE_SHARE)
    write_sound(suite / "speakers" / somebody.name / "sample.opus", in_studio(somebody.speech[:cut], studio))
    somebody.speech = somebody.speech[cut:]


def shuffled_turns(people, random, usual_seconds):
    turns = [(each.name, turn) for each in people for turn in turns_of(each.speech, random, usual_seconds)]
    return [turns[index] for index in random.permutation(len(turns))]


def duet(people, random):
    """Half a minute of two people of one gender, taking turns."""
    first = people[0]
    second = next((other for other in people[1:] if other.gender == first.gender), people[1])
    sides = [
        [(each.name, turn) for turn in turns_of(each.speech[: 15 * SAMPLE_RATE], random, 4)]
        for each in (first, second)
    ]
    return [turn for pair in zip(*sides, strict=False) for turn in pair]


def write_languages(corpus, suite, languages):
    """For each language a show of all its people; one more has two languages. Duets are a suite beside it."""
    rows, random, casts = people_by_language(corpus), np.random.default_rng(1), []
    duets = suite.with_name(f"{suite.name}-duets")
    for number, language in enumerate(languages):
        people = [person(corpus, row) for row in rows[language][:24]]
        for somebody in people[: 2 * ENROLLED_EACH : 2]:
            enrol(suite, somebody, language)
        write_show(suite, language, language, shuffled_turns(people, random, 3 + number % 3 * 2), random)
        for first in (0, 1, 3):
            write_show(duets, f"{language}-{first}", language, duet(people[first:], random), random)
        casts.append(people)
    both = shuffled_turns(casts[0] + casts[1][:6], random, 4)
    write_show(suite, "two-languages", languages[0], both, random)
    (duets / "speakers").symlink_to(suite / "speakers")


def write_crowd(corpus, suite):
    """150 voices in English: 128 learners, children among them, who all used one app, and 22 others."""
    rows, random = people_by_language(corpus), np.random.default_rng(2)
    people = [person(corpus, row) for row in rows["learners"] + rows["en"][:22]]
    for somebody in people[:120:6]:
        enrol(suite, somebody, "crowd")
    for somebody in people:
        somebody.speech = somebody.speech[: 10 * SAMPLE_RATE]
    write_show(suite, "crowd", "crowd", shuffled_turns(people, random, 4), random)


def write_dubbed(corpus, suite):
    """A statement starts aloud, goes on 6 to 18 dB under its translator, and ends aloud.

    The truth gives the translator's time to the translator alone.
    """
    rows, random = people_by_language(corpus), np.random.default_rng(3)
    originals = [rows[language][n] for language in ("ky", "sl", "el", "lt", "ta", "lv") for n in (0, 1)]
    translators = [row for language in ("cv", "sah", "lg", "dv") for row in rows[language][:3]]
    turns = []
    for number, pair in enumerate(zip(originals, translators, strict=True)):
        original, translator = (person(corpus, row) for row in pair)
        enrol(suite, original, "dubbed")
        opening, closing = 4 * SAMPLE_RATE, (0, 3 * SAMPLE_RATE)[number % 2]
        over = translator.speech[: min(len(original.speech) - opening - closing, 14 * SAMPLE_RATE)]
        under = original.speech[opening : opening + len(over)] * 10 ** (-(6 + number // 2 % 3 * 6) / 20)
        turns += [(original.name, original.speech[:opening]), (translator.name, over + under)]
        if closing:
            turns.append((original.name, original.speech[opening + len(over) :][:closing]))
    write_show(suite, "dubbed", "dubbed", turns, random)


def write_suites(corpus, out):
    for name, languages in LANGUAGES.items():
        write_languages(corpus, out / name, languages)
    write_crowd(corpus, out / "crowd")
    write_dubbed(corpus, out / "dubbed")
