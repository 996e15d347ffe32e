"""Runs LIBLINEAR's default logistic regression, and checks that it solved the same problem as Treadle."""

import shutil

import numpy as np

from suite import judge
from suite.cases import Measurement, UnavailableError, shared
from suite.datasets import DataSet
from suite.programs import Command, time_command
from suite.settings import Settings
from suite.treadle import ReportedFit

# Its default -e. It stops once the gradient has shrunk by more than this, however far the objective still has to fall.
TOLERANCE = 0.01


def installed(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise UnavailableError(f"no {name}: install liblinear-tools")
    return path


def multicore(settings: Settings) -> str:
    if settings.multicore is None:
        raise UnavailableError("no --multicore baseline")
    return str(settings.multicore)


@shared
def train(settings: Settings, data: DataSet, program: Command, cores: int | None = None) -> judge.Fit:
    """`program` is a tuple: the path, and any options beyond -s 0."""
    path = settings.scratch / f"{data.folder.name}-liblinear-{cores}.model"
    timing = time_command(settings, [*program, "-s", 0, "-q", data.train, path], data.train, path, cores)
    model = judge.Model.read(path)
    score = judge.score(data.arrays, model)
    untrained = judge.score(data.arrays, judge.Model(np.zeros_like(model.weights), model.positive_labels))
    judge.require_at_most("LIBLINEAR's recomputed gradient", score.gradient_norm, TOLERANCE * untrained.gradient_norm)
    return judge.Fit(timing, score, path)


def compare(ours: ReportedFit, theirs: judge.Fit, remark: str = "") -> Measurement:
    difference = theirs.score.objective / ours.score.objective - 1
    note = f"{ours.breakdown}; LIBLINEAR's objective differs by {difference:+.1e}{remark}"
    details = ours.details | {"baseline": {"seconds": theirs.timing.seconds, "objective": theirs.score.objective}}
    return Measurement(ours.timing.median.seconds, theirs.timing.median.seconds, "s", note, details)
