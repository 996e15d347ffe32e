"""Three methods for the hinge on the GPU, with C = 1 and no bias, to a gap of 1e-3: the solve alone.

They are the augmented Lagrangian, the bundle method, and block coordinate descent in CuPy at its best block size
(bench/cupy_block_descent.py). The sets are the rcv1-shaped one, and its first 200,000 rows with every value 1, which is
much harder. A method that runs out of time is shown with the time that it had, and the note gives the gap it reached.

Every objective is recomputed from its model, and no method's lower bound may exceed another's objective.
"""

import importlib.util
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from suite import bundles, datasets, judge, treadle
from suite.bundles import Bracket, Fit
from suite.cases import Case, Measurement, UnavailableError, shared
from suite.programs import Command, run_once
from suite.settings import Settings

BASELINE = Path(__file__).resolve().parents[2] / "cupy_block_descent.py"
GAP = 1e-3
MOST_SECONDS = 4  # for each solve
HARD_ROWS = 200_000
RUNS = {"rcv1-shaped": 3, "all ones": 1}
BLOCK_ROWS = {"rcv1-shaped": (512, 1024, 4096), "all ones": (2048,)}  # the best of 32 to 16,384 on an H100


def cases(settings: Settings) -> Iterator[Case]:
    for name in RUNS:
        yield Case(f"hinge, {name}: Lagrangian against bundle", None, partial(_against_bundle, settings, name))
        yield Case(f"hinge, {name}: the better against block descent", None, partial(_against_descent, settings, name))


def _data(settings: Settings, name: str) -> datasets.DataSet:
    return datasets.all_ones(settings, HARD_ROWS) if name == "all ones" else datasets.shaped(settings, "rcv1")


@shared
def _solve(settings: Settings, name: str, solver: str) -> Fit:
    device = treadle.gpu_unless_rehearsing(settings)
    options = ("-s", 3, "--solver", solver, "--max-seconds", MOST_SECONDS)
    return bundles.fit(settings, _data(settings, name), bundles.hinge, options, device, RUNS[name])


def _against_bundle(settings: Settings, name: str) -> Measurement:
    lagrangian, bundle = (_solve(settings, name, solver) for solver in ("lagrangian", "bundle"))
    lagrangian.bracket.require_overlap(bundle.bracket)
    details = {"runs": lagrangian.reports, "baseline": bundle.reports}
    return Measurement(lagrangian.seconds, bundle.seconds, "s", f"{lagrangian}. Bundle: {bundle}", details)


def _against_descent(settings: Settings, name: str) -> Measurement:
    treadle.gpu_unless_rehearsing(settings)
    if importlib.util.find_spec("cupy") is None:
        raise UnavailableError("CuPy is not installed")
    fits = [_solve(settings, name, solver) for solver in ("lagrangian", "bundle")]
    ours = min(fits, key=lambda fit: (max(fit.bracket.gap, GAP), fit.seconds))
    data, weights = _data(settings, name), settings.scratch / "cupy.npy"
    limits: Command = ["--gap", GAP, "--max-seconds", MOST_SECONDS, "--blocks", *BLOCK_ROWS[name]]
    theirs = run_once(settings, [sys.executable, BASELINE, data.prefix, weights, *limits]).report

    best, model = theirs["best"], judge.Model(np.load(weights).astype(np.float64)[:, np.newaxis], [1])
    bracket = Bracket(best["bound"], bundles.objective(data.arrays, model, bundles.hinge))
    ours.bracket.require_overlap(bracket)
    note = (
        f"{ours.best['method']}, {ours}. Descent: {best['sweeps']} sweeps in blocks of {best['block_rows']} rows, "
        f"to a gap of {bracket.gap:.1e}"
    )
    return Measurement(ours.seconds, best["seconds"], "s", note, {"runs": ours.reports, "baseline": theirs})
