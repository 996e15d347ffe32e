#!/usr/bin/env python3
"""The GPU baseline: logistic regression with C = 1 by preconditioned Newton-CG, in CuPy, in float.

It is given every advantage that does not need a kernel of its own: the transpose is stored, the set-up is not timed,
the kernels are compiled by an earlier solve, and the best of several solves counts. Prints one JSON object.
"""

import argparse
import importlib
import json
import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from suite.arrays import Arrays

Vector = Any  # of CuPy, or of NumPy in the tests

MOST_NEWTON_STEPS = 60
FORCING = 0.02  # conjugate gradients stop when the squared, preconditioned residual has fallen this far
DIAGONAL_SHARE = 0.01  # the preconditioner blends this much of the Hessian's diagonal with the identity
SHORTEST_STEP = 1e-4
WARM_UP_GAP = 0.1
TIMED_SOLVES = 3


@dataclass(frozen=True)
class Point:
    weights: Vector
    margins: Vector
    objective: float


class Newton:
    """`dense` and `sparse` are cupy and cupyx.scipy.sparse, or numpy and scipy.sparse."""

    def __init__(self, arrays: Arrays, dense: ModuleType, sparse: ModuleType) -> None:
        self.dense = dense
        value, index, start, self.labels = (
            dense.asarray(np.asarray(part)) for part in (arrays.value, arrays.index, arrays.start, arrays.label)
        )
        self.matrix = sparse.csr_matrix((value, index, start), shape=(arrays.rows, arrays.columns))
        self.transpose = transpose = self.matrix.T.tocsr()
        self.squares = sparse.csr_matrix((transpose.data**2, transpose.indices, transpose.indptr), transpose.shape)
        self.products = 0  # pairs of Xw and X'r in the latest solve

    def solve(self, gap: float) -> Vector:
        """Returns weights whose relative duality gap is at most `gap`."""
        rows, columns = self.matrix.shape
        point = self._evaluate(self.dense.zeros(columns, np.float32), self.dense.zeros(rows, np.float32))
        self.products = 0
        for _ in range(MOST_NEWTON_STEPS):
            doubt = 1 / (1 + self.dense.exp(self.labels * point.margins))
            descent = self.transpose @ (self.labels * doubt) - point.weights
            self.products += 1
            if float(descent @ descent) / 2 <= gap * point.objective:
                return point.weights
            point = self._line_search(point, self._conjugate_gradient(descent, doubt * (1 - doubt)))
        raise ArithmeticError(f"{MOST_NEWTON_STEPS} Newton steps did not reach a gap of {gap}")

    def _evaluate(self, weights: Vector, margins: Vector) -> Point:
        losses = self.dense.logaddexp(0, -self.labels * margins)
        objective = (weights * weights).sum(dtype=np.float64) / 2 + losses.sum(dtype=np.float64)
        return Point(weights, margins, float(objective))

    def _conjugate_gradient(self, residual: Vector, curvature: Vector) -> Vector:
        """Solves (I + X' diag(curvature) X) step = residual roughly, waiting for the card once an iteration."""
        preconditioner = 1 / (1 + DIAGONAL_SHARE * (self.squares @ curvature))
        step = self.dense.zeros_like(residual)
        direction = preconditioner * residual
        energy = float(residual @ direction)
        target = FORCING * energy
        while energy > target:
            image = direction + self.transpose @ (curvature * (self.matrix @ direction))
            self.products += 1
            length = energy / (direction @ image)
            step += length * direction
            residual = residual - length * image
            preconditioned = preconditioner * residual
            earlier, energy = energy, float(residual @ preconditioned)
            direction = preconditioned + energy / earlier * direction
        return step

    def _line_search(self, start: Point, step: Vector) -> Point:
        margin_step, length = self.matrix @ step, 1.0
        while True:
            trial = self._evaluate(start.weights + length * step, start.margins + length * margin_step)
            if trial.objective <= start.objective or length <= SHORTEST_STEP:
                return trial
            length /= 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="as given to treadle-generate --arrays")
    parser.add_argument("weights", type=Path, help="the .npy file to write")
    parser.add_argument("--gap", type=float, default=1e-6, help="the relative duality gap to reach")
    arguments = parser.parse_args()

    cupy = importlib.import_module("cupy")
    newton = Newton(Arrays.load(arguments.prefix), cupy, importlib.import_module("cupyx.scipy.sparse"))
    newton.solve(WARM_UP_GAP)
    seconds = []
    for _ in range(TIMED_SOLVES):
        started = time.perf_counter()
        weights = newton.solve(arguments.gap)  # its last act reads a number from the card, so the card is idle
        seconds.append(time.perf_counter() - started)
    np.save(arguments.weights, cupy.asnumpy(weights))
    print(json.dumps({"seconds": seconds, "products": newton.products, "cupy": cupy.__version__}))


if __name__ == "__main__":
    main()
