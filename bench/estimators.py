"""Times `fit` of an estimator of Treadle's and of scikit-learn's in one process, and prints the figures as JSON.

usage: estimators.py ESTIMATOR DEVICE PREFIX    to the same objective, on a set's arrays
       estimators.py ESTIMATOR auto iris        at the default settings
"""

import json
import math
import statistics
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import treadle
from scipy import sparse
from sklearn import linear_model, svm
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from suite.arrays import Arrays

GAP = 1e-4  # Treadle's default
TIGHT_GAP = 1e-8
TOLERANCES = [10 ** (-half / 2) for half in range(25)]
REPEATS = 5
RIVAL_REPEATS = 3
IRIS_REPEATS = 101
# newton-cholesky is left out, since it stores a matrix of columns by columns.
RIVALS: dict[str, dict[str, dict[str, Any]]] = {
    "LogisticRegression": {
        "liblinear, dual": {"solver": "liblinear", "dual": True},
        **{solver: {"solver": solver} for solver in ("liblinear", "lbfgs", "newton-cg", "sag", "saga")},
    },
    "LinearSVC": {"dual": {"dual": True}, "primal": {"dual": False}},
}


def theirs(name: str) -> Any:
    return getattr(svm if name.startswith("LinearSV") else linear_model, name)


def seconds_of(estimator: Any, X: Any, y: Any) -> float:
    started = time.perf_counter()
    estimator.fit(X, y)
    return time.perf_counter() - started


def objective_of(name: str, fitted: Any, X: Any, y: Any) -> float:
    weights, intercept = fitted.coef_[0], fitted.intercept_[0]
    margins = np.where(y == fitted.classes_[1], 1, -1) * (X @ weights + intercept)
    if name == "LogisticRegression":
        return float(weights @ weights / 2 + np.logaddexp(0, -margins).sum())
    return float((weights @ weights + intercept**2) / 2 + np.square(np.maximum(0, 1 - margins)).sum())


def fastest_rival(name: str, X: Any, y: Any, target: float) -> dict[str, Any]:
    """Each solver gets the loosest tolerance that reaches the target, and is dropped once it is clearly slower."""
    best: dict[str, Any] = {"seconds": math.inf}
    for label, settings in RIVALS[name].items():
        for tolerance in TOLERANCES:
            rival = theirs(name)(tol=tolerance, max_iter=10_000, random_state=0, **settings)
            seconds = seconds_of(rival, X, y)
            if seconds > 1.2 * best["seconds"]:
                break
            if objective_of(name, rival, X, y) <= target:
                seconds = statistics.median([seconds, *(seconds_of(rival, X, y) for _ in range(RIVAL_REPEATS - 1))])
                if seconds < best["seconds"]:
                    best = {"seconds": seconds, "solver": f"{label}, tol={tolerance:.0e}"}
                break
    return best


def race(name: str, device: str, prefix: Path) -> dict[str, Any]:
    arrays = Arrays.load(prefix)
    X = sparse.csr_matrix((np.array(arrays.value, np.float64), np.array(arrays.index), np.array(arrays.start)))
    y = np.array(arrays.label)
    optimum = objective_of(name, getattr(treadle, name)(tol=TIGHT_GAP, device=device).fit(X, y), X, y)  # starts CUDA
    ours = getattr(treadle, name)(device=device)
    seconds = [seconds_of(ours, X, y) for _ in range(REPEATS)]
    return {
        "seconds": statistics.median(seconds),
        "all_seconds": seconds,
        "excess": objective_of(name, ours, X, y) / optimum - 1,
        "device": ours.device_,
        "rival": fastest_rival(name, X, y, optimum * (1 + GAP)),
    }


def race_on_iris(name: str) -> dict[str, Any]:
    X, y = load_iris(return_X_y=True)
    ours, rival = getattr(treadle, name)(), theirs(name)()
    repeats = REPEATS if name.endswith("CV") else IRIS_REPEATS
    turns = [(seconds_of(ours, X, y), seconds_of(rival, X, y)) for _ in range(repeats)]  # a busy moment slows both
    seconds, rival_seconds = (statistics.median(each) for each in zip(*turns, strict=True))
    return {
        "seconds": seconds,
        "gap": ours.gap_,
        "device": ours.device_,
        "started_cuda": "libcuda.so" in Path("/proc/self/maps").read_text(),
        "rival": {"seconds": rival_seconds},
    }


def main() -> None:
    name, device, data = sys.argv[1:]
    warnings.simplefilter("ignore", ConvergenceWarning)
    warnings.simplefilter("ignore", FutureWarning)
    print(json.dumps(race_on_iris(name) if data == "iris" else race(name, device, Path(data))))


if __name__ == "__main__":
    main()
