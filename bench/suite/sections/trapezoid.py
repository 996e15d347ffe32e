"""The trapezoid rule on the GPU, with 2^28 intervals. Treadle's time is a whole call of the library, once compiled.

For x^2 the baselines are the textbook's three kernels, in float and timed alone. For the other formulas they are a
kernel written by hand and the array form in CuPy, in double and timed until the host has the value.
"""

import importlib
import importlib.util
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial
from types import ModuleType

from suite import trapezoids, treadle
from suite.cases import Case, Measurement, UnavailableError, times_faster
from suite.settings import Settings
from suite.trapezoids import SQUARE, TRANSCENDENTAL, Formula, Outcome

TEXTBOOK_TOLERANCE = 1e-5
# Each rung's bar and tolerance. The first gives a wrong answer, which its note shows.
LADDER = {
    "one global atomic": (None, sys.float_info.max),
    "atomics within a block": (None, TEXTBOOK_TOLERANCE),
    "shared-memory tree": (times_faster(12), TEXTBOOK_TOLERANCE),
}
SHARE_OF_BY_HAND = 0.9
SPEED_UP_OVER_ARRAYS = 5
ARRAY_RUNS = 7


def cases(settings: Settings) -> Iterator[Case]:
    for rung, (bar, tolerance) in LADDER.items():
        yield Case(f"trapezoid, x^2, against {rung}", bar, partial(_against_kernel, settings, SQUARE, rung, tolerance))
    for formula in TRANSCENDENTAL:
        title = f"trapezoid, {formula.text}, against"
        by_hand = partial(_against_kernel, settings, formula, "by hand", trapezoids.BASELINE_TOLERANCE)
        yield Case(f"{title} a hand-written kernel", times_faster(SHARE_OF_BY_HAND), by_hand)
        yield Case(f"{title} CuPy", times_faster(SPEED_UP_OVER_ARRAYS), partial(_against_arrays, settings, formula))


def _against_kernel(settings: Settings, formula: Formula, method: str, tolerance: float) -> Measurement:
    treadle.require_gpu(settings)
    ours, theirs = (trapezoids.outcome(settings, "gpu", formula, name) for name in ("treadle", method))
    return trapezoids.compare(ours, theirs, tolerance)


def _against_arrays(settings: Settings, formula: Formula) -> Measurement:
    treadle.require_gpu(settings)
    if importlib.util.find_spec("cupy") is None:
        raise UnavailableError("CuPy is not installed")
    ours, cupy = trapezoids.outcome(settings, "gpu", formula, "treadle"), importlib.import_module("cupy")
    theirs = by_arrays(cupy, formula, trapezoids.intervals(settings, "gpu"))
    cupy.get_default_memory_pool().free_all_blocks()
    return trapezoids.compare(ours, theirs)


def by_arrays(arrays: ModuleType, formula: Formula, intervals: int) -> Outcome:
    """A plain sum, which takes fewer passes than trapezoid(). The first run compiles, and fills the memory pool."""
    seconds, step = [], formula.upper / intervals
    for _ in range(1 + ARRAY_RUNS):
        started = time.perf_counter()
        values = formula.array_form(arrays, arrays.linspace(0, formula.upper, intervals + 1))
        value = step * float(values.sum() - (values[0] + values[-1]) / 2)
        seconds.append(time.perf_counter() - started)
    return Outcome(1e3 * statistics.median(seconds[1:]), formula.error(value, intervals))
