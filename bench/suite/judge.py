"""Recomputes what a model is worth, with no code of Treadle's or of any baseline's.

The objective is that of -s 0 with C = 1 and no bias, summed over the classes of a one-vs-rest fit. Its duality gap is
half the squared gradient. Every test is written so that NaN fails it.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from suite.arrays import Arrays
from suite.cases import FailureError
from suite.programs import Timing
from suite.text import parse_pieces

Matrix = NDArray[np.float64]

ENTRIES_PER_TASK = 1 << 24  # bounds the copy in double that each thread makes


@dataclass(frozen=True)
class Model:
    weights: Matrix  # a row a feature
    positive_labels: list[float]  # for each column of weights, the label that counts as +1

    @staticmethod
    def read(path: Path) -> "Model":
        """From LIBLINEAR's format."""
        with path.open("rb") as file:
            header = {key: values for key, *values in map(bytes.split, takewhile(lambda line: line != b"w\n", file))}
            weights = np.concatenate(parse_pieces(partial(np.loadtxt, ndmin=2), path, file.tell()))
        return Model(weights, [float(label) for label in header.get(b"label", [])[: weights.shape[1]]])


@dataclass(frozen=True)
class Score:
    objective: float
    gradient_norm: float

    @property
    def gap(self) -> float:
        return self.gradient_norm**2 / 2 / self.objective


@dataclass(frozen=True)
class Fit:
    timing: Timing
    score: Score
    model: Path


def score(arrays: Arrays, model: Model) -> Score:
    if len(model.weights) != arrays.columns:
        raise FailureError(f"a model has {len(model.weights)} features, and its data {arrays.columns}")
    tasks = math.ceil(len(arrays.index) / ENTRIES_PER_TASK)
    edges = [arrays.rows * task // tasks for task in range(tasks + 1)]
    objective, gradient = float(np.sum(model.weights**2)) / 2, model.weights.copy()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:  # SciPy's products release the interpreter's lock
        for loss, slope in pool.map(partial(_loss_and_gradient, arrays, model), pairwise(edges)):
            objective += loss
            gradient += slope
    return Score(objective, math.sqrt(np.sum(gradient**2)))


def _loss_and_gradient(arrays: Arrays, model: Model, rows: tuple[int, int]) -> tuple[float, Matrix]:
    first, last = rows
    start = arrays.start[first : last + 1]
    entries = slice(start[0], start[-1])
    matrix = sparse.csr_matrix(
        (arrays.value[entries].astype(np.float64), arrays.index[entries], start - start[0]),
        shape=(last - first, len(model.weights)),
    )
    signs = np.where(arrays.label[first:last, np.newaxis] == model.positive_labels, 1.0, -1.0)
    margins = signs * (matrix @ model.weights)
    return -float(special.log_expit(margins).sum()), matrix.T @ (-signs * special.expit(-margins))


def require_at_most(what: str, found: float, limit: float) -> None:
    if not (math.isfinite(found) and found <= limit):
        raise FailureError(f"{what} is {found:.3g}, and should be at most {limit:.3g}")


def require_close(what: str, first: float, second: float, tolerance: float) -> None:
    """The tolerance is relative."""
    if not (math.isfinite(first) and math.isclose(first, second, rel_tol=tolerance)):
        raise FailureError(f"{what} are {first:.10g} and {second:.10g}, and should agree to {tolerance:g}")
