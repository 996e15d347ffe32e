#!/usr/bin/env python3
"""Cools a box with py-pde, saves its temperatures, and prints the seconds of a solve as JSON.

usage: py_pde_quench.py PROBLEM_AS_JSON OUTPUT.npy

The stepper is compiled and run once before it is timed. This may run under a Python of its own.
"""

import json
import statistics
import sys
import time
from typing import Any

import numpy as np
import pde

RUNS = 3


def make_solver(equation: Any, name: str) -> Any:
    """The adaptive ones have tolerances near a tenth of the error that is wanted."""
    if name == "euler":
        return pde.EulerSolver(equation, backend="numba", adaptive=False)
    if name == "runge-kutta":
        return pde.RungeKuttaSolver(equation, backend="numba", adaptive=True, tolerance=5e-3)
    return pde.ScipySolver(equation, backend="numba", method=name, rtol=1e-5, atol=5e-3)


def main() -> None:
    problem = json.loads(sys.argv[1])
    pde.config["backend.numba.multithreading"] = "always" if problem["threaded"] else "never"
    pde.config["backend.numba.multithreading_threshold"] = 1
    grid = pde.CartesianGrid([(0, length) for length in problem["size"]], problem["cells"])
    ambient, ratio = problem["ambient"], problem["transfer_over_conductivity"]
    faces = {"value": ambient} if ratio is None else {"type": "mixed", "value": ratio, "const": ratio * ambient}
    solver = make_solver(pde.DiffusionPDE(problem["diffusivity"], bc=faces), problem["solver"])

    state = pde.ScalarField(grid, problem["initial"], dtype=np.float32 if problem["precision"] == "float" else None)
    dt = problem["time"] / problem["steps"]
    stepper = solver.make_stepper(state, dt)
    stepper(state, 0.0, 2 * dt)
    seconds = []
    for _ in range(RUNS):
        state.data[...] = problem["initial"]
        solver.info["dt"] = dt
        started = time.perf_counter()
        stepper(state, 0.0, float(problem["time"]))
        seconds.append(time.perf_counter() - started)
    np.save(sys.argv[2], state.data.T)
    print(json.dumps({"seconds": statistics.median(seconds), "version": pde.__version__}))


if __name__ == "__main__":
    main()
