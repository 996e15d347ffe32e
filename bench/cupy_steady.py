#!/usr/bin/env python3
"""The GPU baseline for steady heat: a unit cube of unit conductivity by plain conjugate gradients, in CuPy, in double.

It is given every advantage short of a preconditioner: no matrix is stored, the vector updates are fused, scalars stay
on the card, the host looks only now and then, and the best of several solves counts. Prints one JSON object.
"""

import argparse
import importlib
import json
import math
import time
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

Vector = Any  # of CuPy

ITERATIONS_BETWEEN_LOOKS = 10
TIMED_SOLVES = 3

# Bit f of `fixed` says that face f is. It lies half a cell away, so it conducts twice as well as a neighbour.
STENCIL = """
const unsigned cell = i, at[3] = {cell % n, cell / n % n, cell / n / n}, stride[3] = {1, n, n * n};
const double here = t[cell];
double sum = 0;
for (int axis = 0; axis < 3; axis++) {
  sum += at[axis] > 0 ? here - t[cell - stride[axis]] : 2 * here * (fixed >> 2 * axis & 1);
  sum += at[axis] < n - 1 ? here - t[cell + stride[axis]] : 2 * here * (fixed >> (2 * axis + 1) & 1);
}
outflow = sum;
"""


class Cube:
    """`faces` are six temperatures, with NaN for an insulated face."""

    def __init__(self, cupy: ModuleType, cells: int, faces: list[float], source: float) -> None:
        self.cupy, self.cells, self.iterations = cupy, cells, 0
        self.fixed = sum(1 << face for face, temperature in enumerate(faces) if not math.isnan(temperature))
        load = cupy.full((cells,) * 3, source / cells**2)
        for face, temperature in enumerate(faces):
            if not math.isnan(temperature):
                load.swapaxes(0, 2 - face // 2)[-(face % 2)] += 2 * temperature
        self.load = load.ravel()
        kernel = cupy.ElementwiseKernel
        self.stencil = kernel("raw float64 t, uint32 n, uint32 fixed", "float64 outflow", STENCIL, "stencil")
        self.advance = kernel(
            "raw float64 a, float64 p, float64 q", "float64 x, float64 r", "x += a[0] * p; r -= a[0] * q", "advance"
        )
        self.turn = kernel("raw float64 b, float64 r", "float64 p", "p = r + b[0] * p", "turn")
        self.dot = importlib.import_module("cupy.cublas").dot

    def multiply(self, temperatures: Vector, outflow: Vector) -> Vector:
        return self.stencil(temperatures, self.cells, self.fixed, outflow)

    def solve(self, tolerance: float) -> Vector:
        """Starts from the level field of least residual, which Treadle's residual is relative to as well."""
        product = self.multiply(self.cupy.ones_like(self.load), self.cupy.empty_like(self.load))
        level = float(self.dot(self.load, product) / self.dot(product, product))
        temperatures, residual = self.cupy.full_like(self.load, level), self.load - level * product
        direction, square = residual.copy(), self.dot(residual, residual)
        goal, self.iterations = tolerance**2 * float(square), 0
        while self.iterations % ITERATIONS_BETWEEN_LOOKS or float(square) > goal:
            self.multiply(direction, product)
            self.advance((square / self.dot(direction, product)).reshape(1), direction, product, temperatures, residual)
            previous, square = square, self.dot(residual, residual)
            self.turn((square / previous).reshape(1), residual, direction)
            self.iterations += 1
        return temperatures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("field", type=Path, help="the .npy file to write")
    parser.add_argument("--cells", type=int, required=True, help="along each axis")
    parser.add_argument("--faces", type=float, nargs=6, required=True, help="temperatures; nan for an insulated face")
    parser.add_argument("--source", type=float, default=0, help="watts a cubic metre")
    parser.add_argument("--rtol", type=float, default=1e-8, help="the relative residual to reach")
    arguments = parser.parse_args()

    cupy = importlib.import_module("cupy")
    cube = Cube(cupy, arguments.cells, arguments.faces, arguments.source)
    seconds = []
    for _ in range(TIMED_SOLVES):
        started = time.perf_counter()
        temperatures = cube.solve(arguments.rtol)  # its last act reads a number from the card, so the card is idle
        seconds.append(time.perf_counter() - started)
    np.save(arguments.field, cupy.asnumpy(temperatures).reshape((arguments.cells,) * 3))
    print(json.dumps({"seconds": seconds, "iterations": cube.iterations, "cupy": cupy.__version__}))


if __name__ == "__main__":
    main()
