"""A plate and a cube that cool, on the CPU, until no cell is 0.05 degrees from the exact series: against py-pde.

Both tools use the same finite volumes. With Euler's method, both get the cheapest grid and step that meet the error.
Both run it in double and in float. py-pde also runs it on threads, and its adaptive solvers on the coarsest grid that
they allow. Each tool's fastest counts: for py-pde its compiled stepper alone, and for Treadle preparing and solving.
py-pde compiles for some minutes in all. Install it beside this Python, or name another with --py-pde.
"""

import importlib.util
import json
import math
import statistics
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from suite import judge, quenches, treadle
from suite.cases import Case, FailureError, Measurement, UnavailableError, shared, times_faster
from suite.programs import Command, run_once
from suite.quenches import CUBE, PLATE, Quench
from suite.settings import Settings

SPEED_UP = 10
ERROR = 0.05
RUNS = 7
GRIDS = range(8, 129)  # cells along x

# Shares of the stable step. The errors of space and time have opposite signs, so the longest is seldom the cheapest.
SHARES = (1, 5 / 6, 2 / 3, 1 / 2, 1 / 3, 1 / 4)
EXACT_IN_TIME = 1 / 30
ADAPTIVE_SOLVERS = ("runge-kutta", "RK23")


@dataclass(frozen=True)
class Choice:
    along_x: int
    steps: int | None  # without them, Treadle chooses the method and the step
    precision: str = "double"


@dataclass(frozen=True)
class Outcome:
    how: str
    seconds: float
    error: float


def cases(settings: Settings) -> Iterator[Case]:
    for quench in (PLATE, CUBE):
        title = f"{quench.title} to {ERROR} degrees"
        yield Case(title, times_faster(SPEED_UP), partial(_measure, settings, quench, chooses_steps=True))
        yield Case(f"{title}, by default", None, partial(_measure, settings, quench, chooses_steps=False))


def _field(settings: Settings) -> Path:
    return settings.scratch / "quench.npy"


def _command(settings: Settings, quench: Quench, choice: Choice) -> Command:
    steps: Command = [] if choice.steps is None else ["--steps", choice.steps]
    start = treadle.command(settings, "heat", "cpu", None)
    return [*start, *quench.options(choice.along_x), *steps, "--precision", choice.precision, "-o", _field(settings)]


def _coarsest(settings: Settings, quench: Quench, share: float | None) -> Choice:
    """The error falls as the square of the spacing, which tells how far to jump without passing the answer."""
    along_x = GRIDS.start
    while along_x in GRIDS:
        choice = Choice(along_x, None if share is None else math.floor(quench.stable_steps(along_x) / share) + 1)
        run_once(settings, _command(settings, quench, choice))
        error = quench.error(along_x, _field(settings))
        if error <= ERROR:
            return choice
        along_x = max(along_x + 1, min(2 * along_x, math.floor(0.9 * along_x * math.sqrt(error / ERROR))))
    raise FailureError(f"no grid of up to {GRIDS[-1]} cells along x is within {ERROR} degrees")


@shared
def cheapest(settings: Settings, quench: Quench) -> Choice:
    choices = (_coarsest(settings, quench, share) for share in SHARES)
    return min(choices, key=lambda choice: math.prod(quench.cells(choice.along_x)) * (choice.steps or 0))


def _describe(quench: Quench, choice: Choice) -> str:
    return f"{' x '.join(map(str, quench.cells(choice.along_x)))} in {choice.precision}"


def by_treadle(settings: Settings, quench: Quench, choice: Choice) -> Outcome:
    runs = [run_once(settings, _command(settings, quench, choice)) for _ in range(RUNS)]
    seconds = statistics.median(run.report["seconds"]["prepare"] + run.report["seconds"]["solve"] for run in runs)
    whole, report = statistics.median(run.seconds for run in runs), runs[0].report
    steps = f"{report['steps']} {report['method']} steps"
    how = f"{_describe(quench, choice)}, {steps}, whole command {1e3 * whole:.1f} ms"
    return Outcome(how, seconds, quench.error(choice.along_x, _field(settings)))


def _by_py_pde(settings: Settings, quench: Quench, choice: Choice, solver: str, threaded: bool) -> Outcome:
    problem = {
        "size": quench.size,
        "cells": quench.cells(choice.along_x),
        "diffusivity": quenches.DIFFUSIVITY,
        "initial": quenches.INITIAL,
        "ambient": quenches.AMBIENT,
        "transfer_over_conductivity": quench.transfer and quench.transfer / quenches.CONDUCTIVITY,
        "time": quench.time,
        "steps": choice.steps,
        "precision": choice.precision,
        "solver": solver,
        "threaded": threaded,
    }
    script = Path(__file__).parents[2] / "py_pde_quench.py"
    found = run_once(
        settings, [settings.py_pde or sys.executable, script, json.dumps(problem), _field(settings)]
    ).report
    how = f"py-pde {found['version']}, {solver}{' on threads' * threaded}, {_describe(quench, choice)}"
    return Outcome(how, found["seconds"], quench.error(choice.along_x, _field(settings)))


@shared
def _py_pde_outcomes(settings: Settings, quench: Quench) -> list[Outcome]:
    choice, fine = cheapest(settings, quench), _coarsest(settings, quench, EXACT_IN_TIME)
    plain = _by_py_pde(settings, quench, choice, "euler", False)
    judge.require_at_most("py-pde's error", plain.error, ERROR)
    others = [(choice, "euler", True), (replace(choice, precision="float"), "euler", False)]
    others += [(fine, solver, False) for solver in ADAPTIVE_SOLVERS]
    return [plain, *(_by_py_pde(settings, quench, *other) for other in others)]


def _fastest(outcomes: list[Outcome]) -> Outcome:
    return min((outcome for outcome in outcomes if outcome.error <= ERROR), key=lambda outcome: outcome.seconds)


def _measure(settings: Settings, quench: Quench, chooses_steps: bool) -> Measurement:
    choice = cheapest(settings, quench) if chooses_steps else _coarsest(settings, quench, None)
    our_tries = [by_treadle(settings, quench, choice)]
    judge.require_at_most("Treadle's error", our_tries[0].error, ERROR)
    if chooses_steps:
        our_tries.append(by_treadle(settings, quench, replace(choice, precision="float")))
    ours = _fastest(our_tries)
    if settings.py_pde is None and importlib.util.find_spec("pde") is None:
        raise UnavailableError(f"py-pde is not installed. Treadle: {1e3 * ours.seconds:.2f} ms, {ours.how}")
    their_tries = _py_pde_outcomes(settings, quench)
    theirs = _fastest(their_tries)
    note = f"{ours.how}, error {ours.error:.3f}; {theirs.how}, error {theirs.error:.3f}"
    details = {"treadle": list(map(asdict, our_tries)), "py-pde": list(map(asdict, their_tries))}
    return Measurement(1e3 * ours.seconds, 1e3 * theirs.seconds, "ms", note, details)
