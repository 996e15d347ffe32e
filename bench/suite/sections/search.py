"""The whole search for C, `train -C -s 0`, on the rcv1-shaped set, against multi-core LIBLINEAR's.

Neither side writes a model, so the check is that Treadle's best cross-validated accuracy is no lower, allowing for
chance: the fork deals other folds than LIBLINEAR and Treadle do. The baseline takes minutes and runs once.
--search-seconds gives its time from an earlier run on the same kind of machine; the accuracies are then not compared.
"""

import math
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from suite import datasets, judge, liblinear, treadle
from suite.cases import Case, FailureError, Measurement, progress, times_faster
from suite.programs import run_once, time_command
from suite.settings import Settings

SPEED_UP = 30
OPTIONS = ("-C", "-s", 0)
STANDARD_ERRORS = 3  # by which the accuracies may differ
RESULT = re.compile(r"Best C = (?P<cost>\S+) +CV accuracy = (?P<accuracy>\S+)%")


def cases(settings: Settings) -> Iterator[Case]:
    yield Case("-C -s 0, rcv1-shaped", times_faster(SPEED_UP), partial(_measure, settings))


def _measure(settings: Settings) -> Measurement:
    treadle.gpu_unless_rehearsing(settings)
    if settings.search_seconds is None:
        liblinear.multicore(settings)  # if there is none, skip before anything is run
    source = datasets.shaped(settings, "rcv1").train
    words = [*treadle.command(settings, "train", "auto", None), *OPTIONS, source]
    ours = time_command(settings, words, source, settings.scratch / "no.model")
    report = ours.median.report
    if not report["converged"]:
        raise FailureError(f"a fit of the search stopped short, at a gap of {report['gap']:.1e}")
    note = (
        f"on {report['device']}, {report['points']} values of C in {report['products']} products; "
        f"{report['accuracy']:.4f}% at C = {report['cost']:g}"
    )
    progress(f"    Treadle takes {ours.median.seconds:.3g} s {note}")
    seconds, remark = _baseline(settings, source, report["accuracy"], report["rows"])
    details = {"runs": [{"seconds": run.seconds, "report": run.report} for run in ours.runs]}
    return Measurement(ours.median.seconds, seconds, "s", f"{note}. LIBLINEAR: {remark}", details)


def _baseline(settings: Settings, source: Path, our_accuracy: float, rows: int) -> tuple[float, str]:
    if settings.search_seconds is not None:
        return settings.search_seconds, "its time was given, not measured in this run"
    run = run_once(settings, [liblinear.multicore(settings), *OPTIONS, "-m", settings.threads, source])
    best = RESULT.search(run.output)
    if best is None:
        raise FailureError("LIBLINEAR printed no best C")
    tolerance = STANDARD_ERRORS * math.sqrt(our_accuracy * (100 - our_accuracy) / rows)
    judge.require_at_most("Treadle's shortfall in accuracy", float(best["accuracy"]) - our_accuracy, tolerance)
    return run.seconds, f"{run.output.count('log2c=')} values of C; {best['accuracy']}% at C = {best['cost']}"
