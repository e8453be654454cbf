"""The accuracy figures that take too long for CI."""

import csv
import json
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import fmean

import pytest

from app.cli.offline.scanner import Scanner
from celebvoices.base.errors import NotEnoughSpeech
from celebvoices.evaluation.alignments import alignments, figures
from celebvoices.matching.decision import Match
from celebvoices.matching.gallery import Gallery
from celebvoices.matching.rttm import format_rttm, labelled_spans
from celebvoices.media.decode import Audio
from tests.corpus import celebvoices, score
from tests.test_accuracy import IN_ACCEPTANCE, check_scan


def test_equal_error_rates_do_not_rise(shared):
    rates = json.loads(
        celebvoices("evaluate", shared / "corpus/studio", "--json", models=shared / "models").stdout
    )
    print(rates)
    assert rates["reference"]["voiceprint"]["eer"] <= 1
    assert rates["reference"]["combined"]["eer"] <= 10


@pytest.mark.parametrize("suite", ["studio", "wild", "talk"])
def test_the_shortcuts_cost_under_half_a_point(shared, tmp_path, configure, monkeypatch, suite):
    """Against 32-bit floats with every chunk heard."""
    folder = shared / "corpus" / suite

    def mean_figures(precision):
        configure(models=shared / "models", precision=precision)
        scanner = Scanner("neural", None if suite == "talk" else folder / "speakers")
        for path in folder.glob("shows/*.opus"):
            for show, rttm in alignments(scanner.engine, path, tmp_path):
                turns = labelled_spans(
                    show.segments, scanner.matcher.match(show, scanner.gallery), scanner.names
                )
                rttm.write_text(format_rttm(path.stem, turns))
        runs = figures(tmp_path, partial(score, shared, suite))
        means = {name: round(fmean(values), 2) for name, values in runs.items()}
        print(suite, precision, "means", means)
        return means

    quick = mean_figures("auto")
    monkeypatch.setattr("celebvoices.segmentation.skimming.LONGEST_PAUSE", 0)
    exact = mean_figures("f32")
    for name, value in quick.items():
        assert (value - exact[name]) * (-1 if name in ("precision", "recall") else 1) <= 0.5, name


def test_false_hits_stay_rare_with_one_speaker_and_with_500_more(shared, tmp_path, configure):
    """The 500 are Common Voice speakers. The neural decision has no cohort for them to be in."""
    configure(models=shared / "models")
    background, crowd = shared / "corpus/background", []
    rows = csv.DictReader((background / "speakers.tsv").read_text().splitlines(), delimiter="\t")
    paths = iter([background / row["path"] for row in rows if row["source"] == "Common Voice"])
    for suite in ("studio", "wild"):
        scanner = Scanner("neural", shared / "corpus" / suite / "speakers")
        while len(crowd) < 500:
            with suppress(NotEnoughSpeech):
                crowd.append(
                    scanner.matcher.enrol([scanner.engine.describe_sample(Audio(next(paths), end=10))])
                )
        shows = {
            path.stem: scanner.analyse(path)[0] for path in (shared / "corpus" / suite).glob("shows/*.opus")
        }
        own = dict(enumerate(scanner.gallery.models))
        for models in (own | dict(enumerate(crowd, len(own))), *({index: own[index]} for index in range(4))):
            strangers_named = 0
            for stem, show in shows.items():
                matches = scanner.matcher.match(replace(show, statistics=None), Gallery(models))
                strangers_named += sum(m.status == "named" and m.speaker not in own for m in matches)
                matches = [match if match.speaker in own else Match() for match in matches]
                turns = labelled_spans(show.segments, matches, scanner.names)
                (tmp_path / f"{stem}.rttm").write_text(format_rttm(stem, turns))
            hours = sum(show.duration_ms for show in shows.values()) / 3_600_000
            false_hits = score(shared, suite, tmp_path)["false_hits_per_hour"] + strangers_named / hours
            print(f"{len(models)} enrolled: {false_hits:.1f} false hits an hour")
            assert false_hits <= 2


@pytest.mark.parametrize(("engine", "suite"), IN_ACCEPTANCE)
def test_scan_of_the_longer_suites(shared, tmp_path, engine, suite):
    check_scan(shared, tmp_path, engine, suite)
