"""Fits with any loss, at C = 1 and with no bias: their reports and traces, and their objectives recomputed."""

import csv
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from suite import judge, treadle
from suite.arrays import Arrays
from suite.cases import FailureError, progress
from suite.datasets import DataSet
from suite.judge import Matrix
from suite.programs import Command, run_once
from suite.settings import Settings

Risk = Callable[[Matrix, Matrix], float]  # of the scores, and of the labels as +1 and -1

TOLERANCE = 1e-6  # the judge's copy of the data is rounded to float


def hinge(scores: Matrix, signs: Matrix) -> float:
    return float(np.maximum(1 - signs * scores, 0).sum())


def logistic(scores: Matrix, signs: Matrix) -> float:
    return float(np.logaddexp(0, -signs * scores).sum())


def roc_area(scores: Matrix, signs: Matrix) -> float:
    needed, rivals = scores[signs > 0] - 1, np.sort(scores[signs < 0])
    beaten = np.searchsorted(rivals, needed)
    sums_from = np.append(np.cumsum(rivals[::-1])[::-1], 0)
    total = np.sum(sums_from[beaten] - (len(rivals) - beaten) * needed)
    return float(total) * len(scores) / (len(needed) * len(rivals))


def objective(arrays: Arrays, model: judge.Model, risk: Risk) -> float:
    weights = model.weights[:, 0]
    matrix = sparse.csr_matrix((arrays.value, arrays.index, arrays.start), shape=(arrays.rows, len(weights)))
    signs = np.where(arrays.label == model.positive_labels[0], 1.0, -1.0)
    return float(weights @ weights) / 2 + risk(matrix @ weights, signs)


@dataclass(frozen=True)
class Bracket:
    """What a fit claims: the optimum lies between these."""

    bound: float
    objective: float

    @property
    def gap(self) -> float:
        return (self.objective - self.bound) / self.objective

    def require_overlap(self, other: "Bracket") -> None:
        for low, high in ((self, other), (other, self)):
            excess = low.bound / high.objective - 1
            judge.require_at_most("the excess of one fit's bound over the other's objective", excess, TOLERANCE)


@dataclass(frozen=True)
class Fit:
    reports: list[dict[str, Any]]  # one for each run, in order

    @property
    def best(self) -> dict[str, Any]:
        return min(self.reports, key=lambda report: float(report["seconds"]["solve"]))

    @property
    def seconds(self) -> float:
        return float(self.best["seconds"]["solve"])

    @property
    def iterations(self) -> int:
        return int(self.best["iterations"])

    @property
    def bracket(self) -> Bracket:
        return Bracket(self.best["lower_bound"], self.best["objective"])

    def __str__(self) -> str:
        return f"{self.iterations} iterations in {self.seconds:.3g} s to a gap of {self.bracket.gap:.1e}"

    def require_within(self, gap: float) -> "Fit":
        judge.require_at_most("the gap", self.bracket.gap, gap)
        return self


def fit(
    settings: Settings,
    data: DataSet,
    risk: Risk,
    options: Command,
    device: str,
    runs: int = 1,
    cores: int | None = None,
) -> Fit:
    """The first run finds the kernel cache empty."""
    model, cache = settings.scratch / "bundle.model", {"TREADLE_CACHE_DIR": tempfile.mkdtemp(dir=settings.scratch)}
    words = [*treadle.command(settings, "train", device, cores), *options, data.train, model]
    found = Fit([run_once(settings, words, cores, variables=cache).report for _ in range(runs)])
    progress(f"    {' '.join(map(str, options))} on {found.best['device']}: {found}")
    recomputed = objective(data.arrays, judge.Model.read(model), risk)
    for report in found.reports:
        judge.require_close("the reported and recomputed objectives", report["objective"], recomputed, TOLERANCE)
    return found


def iteration_milliseconds(trace: Path, planes: range) -> float:
    """The median time of the iterations that end with that many planes."""
    with trace.open() as file:
        rows = [(int(row["planes"]), 1000 * float(row["seconds"])) for row in csv.DictReader(file)]
    steps = [(held, end - start) for (_, start), (held, end) in pairwise(rows)]
    if chosen := [time for held, time in steps if held in planes]:
        return statistics.median(chosen)
    most, time = max(steps)
    raise FailureError(f"no iteration held {planes.start} planes: the most was {most}, which took {time:.3g} ms")
