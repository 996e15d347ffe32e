"""Whole commands on two CPU cores, on real data, against Debian's liblinear-train and liblinear-predict.

Both train with -s 0 and their own default stopping rule, and must reach about the same test accuracy. Both predict
from the model that LIBLINEAR trained, and must write the same file.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from suite import datasets, judge, liblinear, treadle
from suite.cases import Case, FailureError, Measurement, times_faster
from suite.programs import Command, run_once, time_command
from suite.settings import Settings

CORES = 2
SPEED_UP = 3
ACCURACY_TOLERANCE = 0.005  # LIBLINEAR stops further from the optimum, which moves rows near the boundary
FEW_ROWS = 3  # that many may always differ, however small the test set


def cases(settings: Settings) -> Iterator[Case]:
    bar = times_faster(SPEED_UP)
    yield Case(f"train on {CORES} cores, gcide", bar, partial(_train, settings, "gcide"))
    yield Case(f"train on {CORES} cores, fashion", bar, partial(_train, settings, "fashion"))
    yield Case(f"train on {CORES} cores, wordnet", None, partial(_train, settings, "wordnet"))
    yield Case(f"predict on {CORES} cores, gcide", bar, partial(_predict, settings, "gcide"))


def _peer_fit(settings: Settings, name: str) -> judge.Fit:
    program = (liblinear.installed("liblinear-train"),)
    return liblinear.train(settings, datasets.real(settings, name), program, CORES)


def _predictors(settings: Settings) -> tuple[Command, Command]:
    return treadle.command(settings, "predict", "cpu", CORES), [liblinear.installed("liblinear-predict")]


def _train(settings: Settings, name: str) -> Measurement:
    theirs, data = _peer_fit(settings, name), datasets.real(settings, name)
    ours = treadle.train(settings, data, "cpu", treadle.DEFAULT_GAP, CORES)
    truth = np.loadtxt(data.test, usecols=0)

    def accuracy(predictor: Command, model: Path) -> float:
        output = settings.scratch / "labels"
        run_once(settings, [*predictor, data.test, model, output], CORES)
        return float(np.mean(np.loadtxt(output) == truth))

    our_accuracy, their_accuracy = map(accuracy, _predictors(settings), (ours.model, theirs.model))
    tolerance = max(ACCURACY_TOLERANCE, FEW_ROWS / len(truth))
    judge.require_at_most("the difference in test accuracy", abs(our_accuracy - their_accuracy), tolerance)
    return liblinear.compare(ours, theirs, f"; test accuracy {our_accuracy:.2%}, LIBLINEAR's {their_accuracy:.2%}")


def _predict(settings: Settings, name: str) -> Measurement:
    model, test = _peer_fit(settings, name).model, datasets.real(settings, name).test
    outputs = settings.scratch / "our-labels", settings.scratch / "their-labels"
    ours, theirs = (
        time_command(settings, [*predictor, test, model, output], test, output, CORES)
        for predictor, output in zip(_predictors(settings), outputs, strict=True)
    )
    if outputs[0].read_bytes() != outputs[1].read_bytes():
        raise FailureError("Treadle and LIBLINEAR predict different labels from one model")
    details = {"seconds": ours.seconds, "baseline": {"seconds": theirs.seconds}}
    return Measurement(ours.median.seconds, theirs.median.seconds, "s", "the outputs are identical", details)
