"""`fit` of the Python estimators against scikit-learn's, on a SciPy matrix of doubles, with CUDA already started.

Both must come within 1e-4 of the least objective, which is recomputed from their weights. Treadle has its default
settings. Each of scikit-learn's solvers has the loosest tolerance that gets there, and the fastest counts. On iris both
have their default settings, and the row fails if CUDA is started.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from suite import datasets, judge, treadle
from suite.cases import Case, FailureError, Measurement, times_faster
from suite.programs import run_once
from suite.settings import Settings

ROOT = Path(__file__).resolve().parents[3]
CORES = 2
GAP = 1e-4
GPU_SPEED_UP = 30
CPU_SPEED_UP = 2
RACED = ("LogisticRegression", "LinearSVC")
ON_IRIS = (*RACED, "LogisticRegressionCV", "LinearSVR", "Ridge", "Lasso", "ElasticNet")


def cases(settings: Settings) -> Iterator[Case]:
    for name, bar in zip(RACED, (times_faster(GPU_SPEED_UP), None), strict=True):
        yield Case(f"{name}, rcv1-shaped, GPU", bar, partial(_on_gpu, settings, name))
    for name in RACED:
        yield Case(f"{name}, gcide, {CORES} cores", times_faster(CPU_SPEED_UP), partial(_on_cpu, settings, name))
    for name in ON_IRIS:
        yield Case(f"{name}, iris", times_faster(1), partial(_on_iris, settings, name))


def _run(settings: Settings, name: str, device: str, data: Path | str, cores: int | None = None) -> dict[str, Any]:
    package = {"PYTHONPATH": str(ROOT / "python"), "TREADLE_LIBRARY": str(settings.build / "libtreadle.so")}
    command = [sys.executable, ROOT / "bench" / "estimators.py", name, device, data]
    return run_once(settings, [str(word) for word in command], cores, variables=package).report


def _race(found: dict[str, Any]) -> Measurement:
    judge.require_at_most("the objective's excess", found["excess"], GAP)
    if "solver" not in found["rival"]:
        raise FailureError("no solver of scikit-learn's reached the objective")
    note = f"{found['excess']:.0e} above the least objective; against {found['rival']['solver']}"
    return Measurement(found["seconds"], found["rival"]["seconds"], "s", note, found)


def _on_gpu(settings: Settings, name: str) -> Measurement:
    treadle.require_gpu(settings)
    return _race(_run(settings, name, "gpu", datasets.shaped(settings, "rcv1").prefix))


def _on_cpu(settings: Settings, name: str) -> Measurement:
    return _race(_run(settings, name, "cpu", datasets.real(settings, "gcide").prefix, CORES))


def _on_iris(settings: Settings, name: str) -> Measurement:
    found = _run(settings, name, "auto", "iris")
    judge.require_at_most("the gap", found["gap"], GAP)
    if found["started_cuda"]:
        raise FailureError("CUDA was started")
    return Measurement(
        1000 * found["seconds"], 1000 * found["rival"]["seconds"], "ms", f"gap {found['gap']:.0e}", found
    )
