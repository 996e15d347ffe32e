#!/usr/bin/env python3
"""The GPU baseline for the bundle method: the hinge loss with C = 1 by plain BMRM, in CuPy.

It is given every advantage that does not need a kernel of its own. The products are in float, on a stored transpose,
with the labels folded into the matrix. The planes stay on the card, which sends back one short vector an iteration.
The dual is solved by a warm-started active-set method on LAPACK. The set-up is not timed, the kernels are compiled by
an earlier solve, and the best of several solves counts. Prints one JSON object.
"""

import argparse
import importlib
import json
import math
import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack
from suite.arrays import Arrays

Vector = Any  # of CuPy, or of NumPy in the tests
HostVector = NDArray[np.float64]

MOST_PLANES = 4000
MOST_PIVOTS = 100  # an iteration; any feasible point gives a true bound, so stopping early is safe
INNER_SHARE = 0.1  # the dual is solved to this share of the gap that remains
RIDGE = 1e-12  # of the diagonal, which keeps the factorisation defined when planes repeat
WARM_UP_GAP = 0.5
TIMED_SOLVES = 3
ENOUGH_SECONDS = 4  # no further solve starts after this long


class Dual:
    """Maximises offsets'a - a' gram a / 2 over the simplex. Plane 0 is all zeros: the risk is never negative."""

    def __init__(self) -> None:
        self.gram = np.zeros((MOST_PLANES, MOST_PLANES))
        self.offsets = np.zeros(MOST_PLANES)
        self.shares = np.ones(1)
        self.bound = 0.0
        self.penalty = 0.0  # w'w / 2, for the weights that the shares give

    def add(self, offset: float, gram_row: HostVector) -> None:
        newest = len(self.shares)
        self.gram[newest, : newest + 1] = self.gram[: newest + 1, newest] = gram_row
        self.offsets[newest] = offset
        self.shares = np.append(self.shares, 0.0)

    def solve(self, tolerance: float) -> None:
        count = len(self.shares)
        entering = count - 1
        for _ in range(MOST_PIVOTS):
            support = self._descend(np.union1d(np.flatnonzero(self.shares), [entering]))
            overlaps = self.shares[support] @ self.gram[support, :count]
            heights = self.offsets[:count] - overlaps
            entering = int(heights.argmax())
            if heights[entering] - heights @ self.shares <= tolerance:
                break
        self.penalty = float(overlaps @ self.shares) / 2
        self.bound = float(self.offsets[:count] @ self.shares) - self.penalty

    def _descend(self, support: NDArray[np.intp]) -> NDArray[np.intp]:
        """Moves to the best point of a face, dropping each plane whose share reaches 0 on the way."""
        while True:
            current, target = self.shares[support], self._best_on_face(support)
            falling = np.flatnonzero(target < 0)
            if len(falling) == 0:
                self.shares[support] = target
                return support
            lengths = current[falling] / (current[falling] - target[falling])
            leaving = falling[lengths.argmin()]
            self.shares[support] = np.maximum(current + lengths.min() * (target - current), 0)
            self.shares[support[leaving]] = 0
            support = np.delete(support, leaving)

    def _best_on_face(self, support: NDArray[np.intp]) -> HostVector:
        # A constant added to every entry changes nothing on the simplex, and makes room for the zero plane.
        block = self.gram[np.ix_(support, support)] + self.offsets[1]
        block.flat[:: len(support) + 1] *= 1 + RIDGE
        sides = np.stack([self.offsets[support], np.ones(len(support))])
        _, solved, failure = lapack.dposv(block.T, sides.T, overwrite_a=True, overwrite_b=True)
        if failure:
            raise ArithmeticError("the Gram matrix is not positive definite")
        free, level = solved.T
        best: HostVector = free + (1 - free.sum()) / level.sum() * level
        return best


@dataclass(frozen=True)
class Solution:
    weights: HostVector
    bound: float
    iterations: int
    dual_seconds: float


class Bmrm:
    """`dense` and `sparse` are cupy and cupyx.scipy.sparse, or numpy and scipy.sparse."""

    def __init__(self, arrays: Arrays, dense: ModuleType, sparse: ModuleType) -> None:
        self.dense, self.to_host = dense, getattr(dense, "asnumpy", np.asarray)
        signed = arrays.value * np.repeat(arrays.label, np.diff(arrays.start))
        parts = tuple(dense.asarray(np.asarray(part)) for part in (signed, arrays.index, arrays.start))
        self.matrix = sparse.csr_matrix(parts, shape=(arrays.rows, arrays.columns))
        self.transpose = self.matrix.T.tocsr()
        self.planes = dense.zeros((MOST_PLANES, arrays.columns), np.float64)  # each is minus a subgradient

    def solve(self, gap: float) -> Solution:
        """Returns weights whose relative duality gap is at most `gap`."""
        dual, least, dual_seconds = Dual(), math.inf, 0.0
        for count in range(1, MOST_PLANES):
            weights = (self.dense.asarray(dual.shares) @ self.planes[:count]).astype(np.float32)
            risk, offset, gram_row = self._cut(weights, count)
            if dual.penalty + risk < least:
                least, best = dual.penalty + risk, weights
            started = time.perf_counter()
            dual.add(offset, gram_row)
            dual.solve(INNER_SHARE * (least - dual.bound))
            dual_seconds += time.perf_counter() - started
            if least - dual.bound <= gap * least:
                return Solution(self.to_host(best).astype(np.float64), dual.bound, count, dual_seconds)
        raise ArithmeticError(f"{MOST_PLANES} planes did not reach a gap of {gap}")

    def _cut(self, weights: Vector, place: int) -> tuple[float, float, HostVector]:
        """Stores the plane at `weights`. Returns the risk there, the plane's offset and its row of the Gram matrix."""
        shortfall = 1 - self.matrix @ weights
        counted = (shortfall > 0).astype(np.float32)
        self.planes[place] = self.transpose @ counted
        sums = [part.sum().astype(np.float64).reshape(1) for part in (shortfall * counted, counted)]
        found = self.to_host(self.dense.concatenate([*sums, self.planes[: place + 1] @ self.planes[place]]))
        return float(found[0]), float(found[1]), found[2:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="as given to treadle-generate --arrays")
    parser.add_argument("weights", type=Path, help="the .npy file to write")
    parser.add_argument("--gap", type=float, default=1e-3, help="the relative duality gap to reach")
    parser.add_argument("--numpy", action="store_true", help="run on the CPU, with NumPy and SciPy")
    arguments = parser.parse_args()

    names = ("numpy", "scipy.sparse") if arguments.numpy else ("cupy", "cupyx.scipy.sparse")
    dense, sparse = map(importlib.import_module, names)
    bmrm = Bmrm(Arrays.load(arguments.prefix), dense, sparse)
    bmrm.solve(WARM_UP_GAP)
    seconds: list[float] = []
    while len(seconds) < TIMED_SOLVES and sum(seconds) < ENOUGH_SECONDS:
        started = time.perf_counter()
        solution = bmrm.solve(arguments.gap)  # its last act reads from the card, so the card is idle
        seconds.append(time.perf_counter() - started)
    np.save(arguments.weights, solution.weights)
    figures = {"bound": solution.bound, "iterations": solution.iterations, "dual_seconds": solution.dual_seconds}
    print(json.dumps({"seconds": seconds, **figures, dense.__name__: dense.__version__}))


if __name__ == "__main__":
    main()
