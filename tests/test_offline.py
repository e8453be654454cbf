"""scan, evaluate and train-background as users run them, on the synthetic suite."""

import csv
import json
import shutil

import pytest

from app.cli.offline.genders import read_genders
from app.features.demo import SUITE
from celebvoices.base.errors import CelebvoicesError
from celebvoices.matching.rttm import read_rttm
from tests.corpus import celebvoices


def test_scan_skips_a_bad_sample_and_fails_only_the_bad_show(tmp_path):
    speakers = shutil.copytree(SUITE / "speakers/Bruno Figment", tmp_path / "speakers/Zé da Silva").parent
    (speakers / "Zé da Silva/broken.wav").write_text("not audio")
    (tmp_path / "empty.mp4").touch()
    (out := tmp_path / "out").mkdir()
    (out / "empty.rttm").write_text("from an earlier run")
    shows = tmp_path / "empty.mp4", SUITE / "shows/morning-radio.opus"
    done = celebvoices("scan", *shows, "--speakers", speakers, "--out", out, "--engine", "classic")
    assert done.returncode == 1
    assert "broken.wav" in done.stderr
    assert "empty.mp4 failed" in done.stderr
    assert sorted(path.name for path in out.iterdir()) == ["morning-radio.json", "morning-radio.rttm"]
    *others, (start, end, label) = read_rttm(out / "morning-radio.rttm")
    assert (start, end, label) == (
        pytest.approx(20_400, abs=400),
        pytest.approx(28_400, abs=400),
        "Zé_da_Silva",
    )
    assert all(label.startswith("unknown-") for *_, label in others)
    last = json.loads((out / "morning-radio.json").read_text())["segments"][-1]
    assert (last["speaker"], list(last["scores"])) == ("Zé da Silva", ["gmm_ubm", "svm_gsv", "combined"])


def test_scan_refuses_shows_whose_results_would_collide(tmp_path):
    for name in ("news.mp4", "news.wav"):
        (tmp_path / name).touch()
    done = celebvoices("scan", *tmp_path.iterdir(), "--out", tmp_path / "out")
    assert (done.returncode, "2 shows are called news" in done.stderr) == (1, True)


def test_evaluate_writes_every_trial_and_prints_only_json(tmp_path):
    done = celebvoices("evaluate", SUITE, "--engine", "classic", "--json", "--out", tmp_path)
    figures = json.loads(done.stdout)
    assert list(figures) == ["reference", "automatic"]
    assert list(figures["automatic"]) == ["gmm_ubm", "svm_gsv", "combined"]
    assert list(figures["reference"]["combined"]) == ["eer", "min_dcf"]
    trials = list(csv.DictReader((tmp_path / "trials.tsv").read_text().splitlines(), delimiter="\t"))
    turns = sum(len(read_rttm(path)) for path in SUITE.glob("shows/*.rttm"))
    assert sum(trial["segments"] == "reference" for trial in trials) == 4 * turns
    assert "svm_gsv_rivals" in (tmp_path / "report.txt").read_text()
    assert (tmp_path / "det-automatic.png").read_bytes().startswith(b"\x89PNG")


def test_a_trained_background_serves_scan(shared, tmp_path):
    (folder := tmp_path / "speech").mkdir()
    shutil.copy(shared / "corpus/background/speakers.tsv", tmp_path)
    for path in sorted((shared / "corpus/background/speech").iterdir())[:12]:
        shutil.copy(path, folder)
    done = celebvoices("train-background", tmp_path, "--out", model := tmp_path / "own.npz")
    assert "Trained on 12 of 12" in done.stderr
    show = SUITE / "shows/morning-radio.opus"
    arguments = "scan", show, "--speakers", SUITE / "speakers", "--out", tmp_path, "--engine", "classic"
    assert celebvoices(*arguments, background=model).returncode == 0
    assert (
        json.loads((tmp_path / "morning-radio.json").read_text())["segments"][-1]["nearest"]
        == "Bruno Figment"
    )


def test_genders_as_a_spreadsheet_saves_them(tmp_path):
    ann, bob = tmp_path / "a/ann.wav", tmp_path / "bob.wav"
    (tmp_path / "Speakers.TSV").write_text(
        "Our speakers\n\nFile;Sex\na\\Ann.wav;Female\nbob.wav; M\n", "utf-8-sig"
    )
    assert read_genders(tmp_path, [ann, bob]) == {ann: "f", bob: "m"}
    (tmp_path / "Speakers.TSV").write_text("path\tgender\nbob.wav\t1\n")
    with pytest.raises(CelebvoicesError, match="line 2"):
        read_genders(tmp_path, [ann, bob])
