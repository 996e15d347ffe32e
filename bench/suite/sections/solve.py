"""The solve alone on the GPU, to a gap of 1e-6, against Newton-CG in CuPy on cuSPARSE (bench/cupy_newton.py).

Each side's best run counts. Treadle's time is the `solve` it reports, in a fresh process; CuPy is warmed up first.
"""

import importlib.util
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from suite import datasets, judge, treadle
from suite.cases import Case, Measurement, UnavailableError, times_faster
from suite.programs import run_once
from suite.settings import Settings

BASELINE = Path(__file__).resolve().parents[2] / "cupy_newton.py"
SPEED_UP = 2
TOLERANCE = 2 * treadle.TIGHT_GAP  # with room for the baseline, which measures its gap in float


def cases(settings: Settings) -> Iterator[Case]:
    for shape in ("rcv1", "url"):
        yield Case(f"solve alone, {shape}-shaped", times_faster(SPEED_UP), partial(_measure, settings, shape))


def _measure(settings: Settings, shape: str) -> Measurement:
    treadle.require_gpu(settings)
    if importlib.util.find_spec("cupy") is None:
        raise UnavailableError("CuPy is not installed")
    data, weights = datasets.shaped(settings, shape), settings.scratch / "cupy.npy"
    ours = treadle.train(settings, data, "gpu", treadle.TIGHT_GAP)
    theirs = run_once(settings, [sys.executable, BASELINE, data.prefix, weights, "--gap", treadle.TIGHT_GAP]).report

    score = judge.score(data.arrays, judge.Model(np.load(weights).astype(np.float64)[:, np.newaxis], [1]))
    judge.require_close("Treadle's and CuPy's objectives", ours.score.objective, score.objective, TOLERANCE)
    seconds = min(run.report["seconds"]["solve"] for run in ours.timing.runs)
    note = f"{ours.breakdown}. CuPy: {theirs['products']} products; gap {score.gap:.1e}"
    return Measurement(seconds, min(theirs["seconds"]), "s", note, ours.details | {"baseline": theirs})
