"""The objective of each of LIBLINEAR's solvers that has a cost, recomputed at C = 1, p = 0.1 and with no bias."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from suite.arrays import Arrays
from suite.cases import FailureError
from suite.judge import Matrix, Model

EQUIVALENTS = ((0, 7), (1, 2), (3,), (4,), (5,), (6,), (11, 12), (13,))  # each group shares an objective
TUBE = 0.1


def equivalents(solver: int) -> tuple[int, ...]:
    return next(group for group in EQUIVALENTS if solver in group)


def of_model(arrays: Arrays, path: Path, solver: int) -> float:
    model = Model.read(path)
    if len(model.weights) != arrays.columns:
        raise FailureError(f"a model has {len(model.weights)} features, and its data {arrays.columns}")
    matrix = sparse.csr_matrix((arrays.value, arrays.index, arrays.start), shape=(arrays.rows, arrays.columns))
    penalty = np.abs(model.weights).sum() if solver in (5, 6) else np.sum(model.weights**2) / 2
    return float(penalty + _losses(solver, matrix @ model.weights, arrays.label[:, np.newaxis], model).sum())


def _losses(solver: int, scores: Matrix, labels: NDArray[np.float32], model: Model) -> Matrix:
    losses: Matrix
    if solver in (11, 12, 13):
        losses = np.maximum(np.abs(scores - labels) - TUBE, 0)
    elif solver == 4:
        is_own = labels == model.positive_labels
        losses = (scores + ~is_own).max(axis=1) - scores[is_own]
    else:
        margins = np.where(labels == model.positive_labels, scores, -scores)
        losses = np.logaddexp(0, -margins) if solver in (0, 6, 7) else np.maximum(1 - margins, 0)
    return losses**2 if solver in (1, 2, 5, 11, 12) else losses
