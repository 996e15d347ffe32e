"""Xw plus X'r on the GPU, as the solver runs them, against cuSPARSE with a stored transpose.

treadle-bench-products times both and compares their results. The bar is for one column in float; doubles and blocks
of columns are shown beside it.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from suite import datasets, judge, treadle
from suite.cases import Case, Measurement, UnavailableError, shared, times_faster
from suite.programs import run_once
from suite.settings import Settings

SHAPES = ("rcv1", "url")
SPEED_UP = 2
TOLERANCES = {"float": 1e-4, "double": 1e-11}  # for sums of up to a million terms, taken in different orders
BLOCK_COLUMNS = 16


def cases(settings: Settings) -> Iterator[Case]:
    for shape, columns, precision in product(SHAPES, (1, BLOCK_COLUMNS), TOLERANCES):
        title = f"Xw + X'r, {shape}-shaped, {precision}" + (f", {columns} columns" if columns > 1 else "")
        bar = times_faster(SPEED_UP) if (precision, columns) == ("float", 1) else None
        yield Case(title, bar, partial(_measure, settings, shape, precision, columns))


@shared
def report(settings: Settings, shape: str) -> dict[str, Any]:
    treadle.require_gpu(settings)
    program = settings.build / "treadle-bench-products"
    if not program.exists():
        raise UnavailableError(f"{program} is not built")
    return run_once(settings, [program, datasets.shaped(settings, shape).train]).report


def _measure(settings: Settings, shape: str, precision: str, columns: int) -> Measurement:
    timed = {(case["precision"], case["columns"]): case for case in report(settings, shape)["cases"]}
    case = timed[precision, columns]
    ours, theirs = case["treadle_ms"], case["cusparse_ms"]
    error = float(case["error"])
    judge.require_at_most("the difference from cuSPARSE", error, TOLERANCES[precision])
    note = f"{ours[0]:.3f} + {ours[1]:.3f} ms against {theirs[0]:.3f} + {theirs[1]:.3f}; they differ by {error:.0e}"
    return Measurement(sum(ours), sum(theirs), "ms", note, case)
