"""Steady heat to a residual of 1e-8: a 256^3 cube on the GPU against plain conjugate gradients in CuPy
(bench/cupy_steady.py), and how the iterations grow from 64^2 to 4096^2 cells.

Each side's best of three runs counts. Treadle's time is the `solve` it reports, in a fresh process, with the making of
its levels; CuPy is warmed up. Both residuals are recomputed from the fields with NumPy.
"""

import importlib.util
import math
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suite import judge, treadle
from suite.cases import Case, Measurement, UnavailableError, at_most, times_faster
from suite.programs import Command, run_once
from suite.settings import Settings

BASELINE = Path(__file__).resolve().parents[2] / "cupy_steady.py"
SPEED_UP = 10
MOST_GROWTH = 2
RUNS = 3
RESIDUAL = 1e-8
RESIDUAL_ALLOWANCE = 1.05  # for the rounding of the judge's own sums
SOURCE = 100
CUBE_CELLS = 256
PLATE_CELLS = (64, 256, 1024, 4096)

FACE_NAMES = ("xmin", "xmax", "ymin", "ymax", "zmin", "zmax")
CUBES = {"all faces fixed": [0.0] * 6, "three faces fixed": [100, math.nan, math.nan, 0, 30, math.nan]}
PLATES = {
    "one material": "1",
    "a conducting disc": "if(hypot(x-0.43, y-0.56) < 0.21, 1e4, 1)",
    "conducting islands": "if(sin(17*x) * sin(19*y) > 0.5, 1e4, 1)",
    "layers": "if(sin(23*x) > 0.3, 1e4, 1)",
    "slanting layers": "if(sin(21*x + 23*y) > 0.3, 1e4, 1)",
}


def cases(settings: Settings) -> Iterator[Case]:
    for name, faces in CUBES.items():
        yield Case(f"steady cube, {name}", times_faster(SPEED_UP), partial(_race, settings, faces))
    for name, conductivity in PLATES.items():
        yield Case(f"growth of iterations, {name}", at_most(MOST_GROWTH, "x"), partial(_growth, settings, conductivity))


def _solve(settings: Settings, device: str, dimensions: int, cells: int, options: Command) -> dict[str, Any]:
    grid = ["--size", ",".join("1" * dimensions), "--cells", ",".join([str(cells)] * dimensions)]
    words = [*treadle.command(settings, "heat", device, None), *grid, "--source", SOURCE, *options]
    return run_once(settings, [*words, "--steady", "--rtol", RESIDUAL]).report


def _unbalanced(field: NDArray[np.float64], faces: list[float]) -> NDArray[np.float64]:
    """The heat into each cell, times the square of the spacing."""
    heat = np.full_like(field, SOURCE / len(field) ** 2)
    for axis in range(3):
        along, gained = field.swapaxes(0, 2 - axis), heat.swapaxes(0, 2 - axis)
        rise = np.diff(along, axis=0)
        gained[:-1] += rise
        gained[1:] -= rise
        for end, temperature in zip((0, -1), faces[2 * axis : 2 * axis + 2], strict=True):
            if not math.isnan(temperature):
                gained[end] += 2 * (temperature - along[end])
    return heat


def _residual(path: Path, faces: list[float]) -> float:
    """Relative to the least that a level field has."""
    field = np.load(path)
    load = _unbalanced(np.zeros_like(field), faces)
    fall = load - _unbalanced(np.ones_like(field), faces)
    drive = load - np.vdot(load, fall) / np.vdot(fall, fall) * fall
    return float(np.linalg.norm(_unbalanced(field, faces)) / np.linalg.norm(drive))


def _race(settings: Settings, faces: list[float]) -> Measurement:
    treadle.require_gpu(settings)
    if importlib.util.find_spec("cupy") is None:
        raise UnavailableError("CuPy is not installed")
    cells, field = round(CUBE_CELLS * settings.scale ** (1 / 3)), settings.scratch / "steady.npy"
    walls = [f"--{name}=fixed:{value}" for name, value in zip(FACE_NAMES, faces, strict=True) if not math.isnan(value)]
    reports = [_solve(settings, "gpu", 3, cells, [*walls, "-o", field]) for _ in range(RUNS)]
    judge.require_at_most("Treadle's recomputed residual", _residual(field, faces), RESIDUAL_ALLOWANCE * RESIDUAL)
    problem: Command = ["--cells", cells, "--faces", *faces, "--source", SOURCE, "--rtol", RESIDUAL]
    theirs = run_once(settings, [sys.executable, BASELINE, field, *problem]).report
    judge.require_at_most("CuPy's recomputed residual", _residual(field, faces), RESIDUAL_ALLOWANCE * RESIDUAL)

    seconds = min(report["seconds"]["solve"] for report in reports)
    note = f"{cells}^3 cells; {reports[0]['iterations']} iterations against CuPy's {theirs['iterations']}"
    return Measurement(seconds, min(theirs["seconds"]), "s", note, {"runs": reports, "baseline": theirs})


def _growth(settings: Settings, conductivity: str) -> Measurement:
    device = "gpu" if treadle.card(settings) else "cpu"
    sizes = [cells for cells in PLATE_CELLS if cells <= max(PLATE_CELLS[0], PLATE_CELLS[-1] * settings.scale**0.5)]
    options = ["--conductivity", conductivity, "--xmin", "fixed:100", "--xmax", "fixed:0"]
    reports = [_solve(settings, device, 2, cells, options) for cells in sizes]
    counts = [report["iterations"] for report in reports]
    note = ", ".join(f"{count} at {cells}^2" for count, cells in zip(counts, sizes, strict=True))
    return Measurement(max(counts) / counts[0], None, "x", f"on {device}, {note}", {"runs": reports})
