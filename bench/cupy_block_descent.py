#!/usr/bin/env python3
"""A GPU baseline for the hinge loss with C = 1: safeguarded block coordinate descent on the dual, in CuPy.

The rows of a block all move as if alone, and an exact line search on the dual then shortens their joint step. One
kernel runs a whole sweep. After each, one pass over the data finds the gap and the rows worth visiting next.

It is given every advantage: float, atomics, no time for the set-up, and the best of several solves. The gap that it
prints is recomputed off the clock, in double, from the dual variables. Prints one JSON object.
"""

import argparse
import importlib
import json
import math
import random
import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from suite.arrays import Arrays

Vector = Any  # of CuPy

KERNELS = Path(__file__).with_suffix(".cu")
THREADS, STEP_COPIES = 1024, 3  # as in the kernels
SURVEY_WAVES = 2  # thread blocks a multiprocessor, which fills it
BAND = 0.05  # a margin this near to 1 may soon cross it
NEGLIGIBLE_SHARE = 0.1  # of the gap asked for: the most that the rows left out may hold
WARM_UP_GAP = 0.5
TIMED_SOLVES = 3


@dataclass(frozen=True)
class Solution:
    weights: NDArray[np.float32]
    alpha: NDArray[np.float32]
    seconds: float
    sweeps: int
    blocks: int


class BlockDescent:
    def __init__(self, arrays: Arrays, cupy: ModuleType) -> None:
        self.cupy, self.rows, self.columns = cupy, arrays.rows, arrays.columns
        signed = arrays.value * np.repeat(arrays.label, np.diff(arrays.start))
        self.host_matrix = sparse.csr_matrix((signed, arrays.index, arrays.start), (self.rows, self.columns))
        self.matrix = tuple(cupy.asarray(np.asarray(part)) for part in (arrays.start, arrays.index, signed))
        self.squared_norms = cupy.asarray(self.host_matrix.power(2) @ np.ones(self.columns, np.float32))
        self.kernels = cupy.RawModule(code=KERNELS.read_text())
        self.multiprocessors = cupy.cuda.Device().attributes["MultiProcessorCount"]

    def solve(self, block_rows: int, gap: float, shrinks: bool, most_seconds: float) -> Solution:
        cupy, shuffler, started = self.cupy, random.Random(0), time.perf_counter()
        alpha, weight_copies = cupy.zeros(self.rows, np.float32), cupy.zeros((2, self.columns), np.float32)
        active, best, least, sweeps, blocks = cupy.arange(self.rows), weight_copies[0].copy(), float(self.rows), 0, 0
        while True:
            self._sweep(active, _stride(len(active), shuffler), block_rows, alpha, weight_copies)
            sweeps, blocks = sweeps + 1, blocks + math.ceil(len(active) / block_rows)
            negligible = NEGLIGIBLE_SHARE * gap * least / self.rows
            objective, dual, is_active = self._survey(alpha, weight_copies[0], negligible)
            if objective < least:
                best, least = weight_copies[0].copy(), objective
            seconds = time.perf_counter() - started
            if least - dual <= gap * least or seconds > most_seconds:
                return Solution(cupy.asnumpy(best), cupy.asnumpy(alpha), seconds, sweeps, blocks)
            if shrinks:
                active = cupy.flatnonzero(is_active)

    def bracket(self, solution: Solution) -> tuple[float, float]:
        """A true lower bound, and the objective."""
        alpha, weights = solution.alpha.astype(np.float64).clip(0, 1), solution.weights.astype(np.float64)
        implied, losses = self.host_matrix.T @ alpha, np.maximum(1 - self.host_matrix @ weights, 0)
        return float(alpha.sum() - implied @ implied / 2), float(weights @ weights / 2 + losses.sum())

    def _sweep(self, active: Vector, stride: int, block_rows: int, alpha: Vector, weight_copies: Vector) -> None:
        zeros, empty, count = self.cupy.zeros, self.cupy.empty, len(active)
        sizes = map(np.int32, (count, stride, block_rows, self.columns))
        sums = zeros((STEP_COPIES, self.columns), np.float32), zeros((STEP_COPIES, 2), np.float64), zeros(1, np.uint32)
        moves = empty(count, np.int32), empty(count, np.float32)
        arguments = (*self.matrix, self.squared_norms, active, *sizes, alpha, weight_copies, *sums, *moves)
        self.kernels.get_function("sweep")((self.multiprocessors,), (THREADS,), arguments)

    def _survey(self, alpha: Vector, weights: Vector, negligible: float) -> tuple[float, float, Vector]:
        is_active, totals = self.cupy.empty(self.rows, np.bool_), self.cupy.zeros(2, np.float64)
        sizes, limits = map(np.int32, (self.rows, self.columns)), map(np.float32, (negligible, BAND))
        arguments = (*self.matrix, *sizes, alpha, weights, *limits, is_active, totals)
        self.kernels.get_function("survey")((SURVEY_WAVES * self.multiprocessors,), (THREADS,), arguments)
        objective, dual = totals.tolist()
        return objective, dual, is_active


def _stride(count: int, shuffler: random.Random) -> int:
    """Its multiples visit each of `count` places once: a shuffle that needs no sort."""
    while math.gcd(stride := shuffler.randint(1, count), count) != 1:
        pass
    return stride


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prefix", type=Path, help="as given to treadle-generate --arrays")
    add("weights", type=Path, help="the .npy file to write, for the best block size")
    add("--gap", type=float, default=1e-3, help="the relative duality gap to reach")
    add("--blocks", type=int, nargs="+", default=[512, 1024, 2048, 4096], metavar="ROWS", help="the sizes to try")
    add("--no-shrinking", action="store_false", dest="shrinks", help="visit every row in every sweep")
    add("--max-seconds", type=float, default=1.0, help="for each block size")
    arguments = parser.parse_args()

    cupy = importlib.import_module("cupy")
    descent = BlockDescent(Arrays.load(arguments.prefix), cupy)
    descent.solve(max(arguments.blocks), WARM_UP_GAP, arguments.shrinks, arguments.max_seconds)
    cupy.flatnonzero(cupy.ones(descent.rows, np.bool_))  # compiled now, in case the warm-up took one sweep
    trials, weights = [], {}
    for size in arguments.blocks:
        solves: list[Solution] = []
        while len(solves) < TIMED_SOLVES and sum(solve.seconds for solve in solves) < arguments.max_seconds:
            solves.append(descent.solve(size, arguments.gap, arguments.shrinks, arguments.max_seconds))
        fastest = min(solves, key=lambda solve: solve.seconds)
        bound, objective = descent.bracket(fastest)
        counts = {"block_rows": size, "seconds": fastest.seconds, "sweeps": fastest.sweeps, "blocks": fastest.blocks}
        trials.append(counts | {"bound": bound, "objective": objective, "gap": 1 - bound / objective})
        weights[counts["block_rows"]] = fastest.weights
    best = min(trials, key=lambda trial: (max(trial["gap"], arguments.gap), trial["seconds"]))
    np.save(arguments.weights, weights[best["block_rows"]])
    print(json.dumps({"best": best, "trials": trials, "cupy": cupy.__version__}))


if __name__ == "__main__":
    main()
