"""The accuracy figures that take too long for CI."""

import csv
import json
from contextlib import suppress
from dataclasses import replace

import pytest

from app.offline.desk import Desk
from celebvoices.errors import NotEnoughSpeech
from celebvoices.matching import Gallery
from celebvoices.media.decode import Audio
from celebvoices.rttm import format_rttm, label_of
from tests.corpus import celebvoices, scan_suite, score


def test_equal_error_rates_do_not_rise(shared):
    figures = json.loads(
        celebvoices("evaluate", shared / "corpus/studio", "--json", models=shared / "models").stdout
    )
    print(figures)
    assert figures["reference"]["voiceprint"]["eer"] <= 1
    assert figures["reference"]["combined"]["eer"] <= 10


@pytest.mark.parametrize("suite", ["studio", "wild", "talk"])
def test_f32_groups_voices_as_well(shared, tmp_path, suite):
    scan_suite(shared, suite, tmp_path, precision="f32")
    figures = score(shared, suite, tmp_path)
    assert figures["der"] <= (9.5 if suite == "talk" else 5)
    assert figures.get("precision", 100) >= 96


def test_false_hits_stay_rare_with_one_speaker_and_with_500_more(shared, tmp_path, configure):
    """The 500 are Common Voice speakers. The neural decision has no cohort for them to be in."""
    configure(models=shared / "models")
    background, crowd = shared / "corpus/background", []
    rows = csv.DictReader((background / "speakers.tsv").read_text().splitlines(), delimiter="\t")
    paths = iter([background / row["path"] for row in rows if row["source"] == "Common Voice"])
    for suite in ("studio", "wild"):
        desk = Desk("neural", shared / "corpus" / suite / "speakers")
        while len(crowd) < 500:
            with suppress(NotEnoughSpeech):
                crowd.append(desk.matcher.enrol([desk.engine.describe_sample(Audio(next(paths), end=10))]))
        shows = {
            path.stem: desk.analyse(path)[0] for path in (shared / "corpus" / suite).glob("shows/*.opus")
        }
        own = dict(enumerate(desk.gallery.models))
        for models in (own | dict(enumerate(crowd, len(own))), *({index: own[index]} for index in range(4))):
            strangers_named = 0
            for stem, show in shows.items():
                turns = []
                for segment, match in zip(
                    show.segments,
                    desk.matcher.match(replace(show, statistics=None), Gallery(models)),
                    strict=True,
                ):
                    named = match.status == "named"
                    strangers_named += named and match.speaker not in own
                    label = (
                        label_of(desk.names[match.speaker])
                        if named and match.speaker in own
                        else f"unknown-{segment.voice}"
                    )
                    turns.append((segment.start_ms, segment.end_ms, label))
                (tmp_path / f"{stem}.rttm").write_text(format_rttm(stem, turns))
            hours = sum(show.duration_ms for show in shows.values()) / 3_600_000
            false_hits = score(shared, suite, tmp_path)["false_hits_per_hour"] + strangers_named / hours
            print(f"{len(models)} enrolled: {false_hits:.1f} false hits an hour")
            assert false_hits <= 2
