"""`evaluate`: each classifier's errors on a suite of shows whose speakers are known."""

import json
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.table import Table

from app.cli.offline.scanner import Scanner, progress_bars
from app.core.csv_writing import Dialect, csv_chunks
from app.core.folders import files_in, is_recording
from celebvoices.base.arrays import FRAME_MS
from celebvoices.base.errors import CelebvoicesError, MediaError
from celebvoices.base.options import EngineChoice
from celebvoices.evaluation.plots import save_det_plot
from celebvoices.evaluation.summary import OVERALL, PAPER_THRESHOLD, Result, summarise
from celebvoices.evaluation.trials import (
    Trial,
    attribute,
    join_reference,
    resemblance_corrections,
    show_trials,
)
from celebvoices.matching.gallery import Gallery
from celebvoices.matching.rttm import label_of, read_rttm
from celebvoices.media.decode import Audio
from celebvoices.voices.description import Description

WITH_RIVALS = "svm_gsv_rivals"
"""The paper's form, whose negatives include the other enrolled speakers."""


def evaluate_suite(suite: Path, engine: EngineChoice | None, out: Path | None, as_json: bool) -> None:
    shows = _shows(suite)
    trials = _run(Scanner(engine, suite / "speakers"), shows)
    results = {kind: summarise(own) for kind, own in trials.items()}
    if not results["reference"]:
        raise CelebvoicesError(
            f"{suite} needs turns of its speakers and of other people. A turn's label must be the "
            "speaker's folder name, with underscores for spaces."
        )
    if out:
        _write(out, trials, results)
    if as_json:
        print(json.dumps({kind: _headline(own) for kind, own in results.items()}))
    else:
        for kind, own in results.items():
            Console(markup=False, emoji=False).print(_table(kind, own))


def _shows(suite: Path) -> dict[Path, Path]:
    """Each recording, with its truth."""
    if not (suite / "speakers").is_dir() or not (suite / "shows").is_dir():
        raise CelebvoicesError(
            f"{suite} needs speakers/NAME/* and shows/, with an RTTM file beside each show."
        )
    files = list(files_in(suite / "shows"))
    truths = {path.with_suffix(""): path for path in files if path.suffix.lower() == ".rttm"}
    recordings = [path for path in files if path not in truths.values() and is_recording(path)]
    if lonely := {path.with_suffix("") for path in recordings} ^ truths.keys():
        raise CelebvoicesError(f"{min(lonely)} needs both a recording and an RTTM file of that name.")
    return {path: truths[path.with_suffix("")] for path in recordings}


def _run(scanner: Scanner, shows: dict[Path, Path]) -> dict[str, list[Trial]]:
    rivals = Gallery(dict(enumerate(scanner.matcher.classifiers.against_rivals(scanner.gallery.models))))
    labels = [label_of(name) for name in scanner.names]

    def trials_of(
        show: Path, description: Description, truth: list[tuple[int, int, str]], automatic: Description
    ) -> Iterator[Trial]:
        scores = scanner.matcher.scores(description, scanner.gallery)
        scores[WITH_RIVALS] = scanner.matcher.scores(description, rivals)["svm_gsv"]
        given = description is not automatic
        if given and "voiceprint" in scores:
            scores["voiceprint"] += resemblance_corrections(description, automatic)
        segments = truth if given else [attribute(s.start_ms, s.end_ms, truth) for s in description.segments]
        return show_trials(show.stem, segments, truth, labels, scores)

    trials: dict[str, list[Trial]] = {"reference": [], "automatic": []}
    for show, path in shows.items():
        truth = join_reference(read_rttm(path))
        spans = [(start // FRAME_MS, max(end // FRAME_MS, start // FRAME_MS + 1)) for start, end, _ in truth]
        try:
            automatic = scanner.analyse(show)[0]
            with progress_bars() as bars:
                bars.add_task(f"{show.name}, reference segments", total=None)
                trials["reference"] += trials_of(
                    show, scanner.engine.describe_spans(Audio(show), spans), truth, automatic
                )
            trials["automatic"] += trials_of(show, automatic, truth, automatic)
        except MediaError as error:
            raise MediaError(f"{show}: {error}") from error
    return trials


def _headline(results: list[Result]) -> dict[str, dict[str, float]]:
    return {
        result.classifier: {
            "eer": round(100 * result.curve.eer, 2),
            "min_dcf": round(result.curve.min_dcf, 4),
        }
        for result in results
        if result.subset == OVERALL and result.classifier != WITH_RIVALS
    }


def _table(kind: str, results: list[Result]) -> Table:
    at = f"at {PAPER_THRESHOLD}"
    table = Table(
        "",
        "classifier",
        "true",
        "false",
        "EER",
        "min DCF",
        f"miss {at}",
        f"false {at}",
        title=f"{kind.capitalize()} segments",
        box=None,
    )
    for result in results:
        rates = [
            f"{rate:.1%}" if result.classifier != "voiceprint" else ""
            for rate in result.curve.at(PAPER_THRESHOLD)
        ]
        counts = str(result.true_trials), str(result.false_trials)
        table.add_row(
            result.subset,
            result.classifier,
            *counts,
            f"{result.curve.eer:.1%}",
            f"{result.curve.min_dcf:.4f}",
            *rates,
        )
    table.columns[1].no_wrap = True
    return table


def _write(out: Path, trials: dict[str, list[Trial]], results: dict[str, list[Result]]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    header = [
        "segments",
        "show",
        "start",
        "end",
        "truth",
        "speaker",
        "target",
        *trials["reference"][0].scores,
    ]
    rows = (
        [
            kind,
            t.show,
            t.start_ms / 1000,
            t.end_ms / 1000,
            t.truth,
            t.speaker,
            int(t.target),
            *t.scores.values(),
        ]
        for kind, own in trials.items()
        for t in own
    )
    text = "".join(csv_chunks(header, rows, Dialect("\t", ".")))
    (out / "trials.tsv").write_text(text.removeprefix("\ufeff"), "utf-8", newline="")
    with (out / "report.txt").open("w", encoding="utf-8") as report:
        for kind, own in results.items():
            Console(file=report, width=120, markup=False, emoji=False).print(_table(kind, own), "")
            curves = {result.classifier: result.curve for result in own if result.subset == OVERALL}
            save_det_plot(curves, f"{kind.capitalize()} segments", out / f"det-{kind}.png")
