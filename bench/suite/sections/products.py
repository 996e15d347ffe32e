"""Xw plus X'r on the GPU, as the solver runs them, against cuSPARSE with a stored transpose.

treadle-bench-products times both and compares their results. Of the products with one column, the bar is for those
in float. A block of 16 columns is held against cuSPARSE's SpMM, and against Treadle's time for one column.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from suite import datasets, judge, treadle
from suite.cases import Case, Measurement, shared, times_as_long, times_faster
from suite.programs import built, run_once
from suite.settings import Settings

SHAPES = ("rcv1", "url")
SPEED_UP = 2
TOLERANCES = {"float": 1e-4, "double": 1e-11}  # for sums of up to a million terms, taken in different orders
BLOCK_COLUMNS = 16
BLOCK_SPEED_UP = 1.3
BLOCK_COST = 6


def cases(settings: Settings) -> Iterator[Case]:
    for shape, columns, precision in product(SHAPES, (1, BLOCK_COLUMNS), TOLERANCES):
        title = f"Xw + X'r, {shape}-shaped, {precision}" + (f", {columns} columns" if columns > 1 else "")
        measure = partial(_measure, settings, shape, precision, columns)
        if columns == 1:
            yield Case(title, times_faster(SPEED_UP) if precision == "float" else None, measure)
        else:
            yield Case(title, times_faster(BLOCK_SPEED_UP), measure)
            against_one = partial(_against_one_column, settings, shape, precision)
            yield Case(f"{title}, against one", times_as_long(BLOCK_COST), against_one)


@shared
def report(settings: Settings, shape: str) -> dict[str, Any]:
    treadle.require_gpu(settings)
    program = built(settings, "treadle-bench-products")
    return run_once(settings, [program, datasets.shaped(settings, shape).train]).report


def _measure(settings: Settings, shape: str, precision: str, columns: int) -> Measurement:
    timed = {(case["precision"], case["columns"]): case for case in report(settings, shape)["cases"]}
    return compare_pair(timed[precision, columns], precision)


def compare_pair(case: dict[str, Any], precision: str) -> Measurement:
    ours, theirs = case["treadle_ms"], case["cusparse_ms"]
    error = float(case["error"])
    judge.require_at_most("the difference from cuSPARSE", error, TOLERANCES[precision])
    note = f"{ours[0]:.3f} + {ours[1]:.3f} ms against {theirs[0]:.3f} + {theirs[1]:.3f}; they differ by {error:.0e}"
    return Measurement(sum(ours), sum(theirs), "ms", note, case)


def _against_one_column(settings: Settings, shape: str, precision: str) -> Measurement:
    block, single = (_measure(settings, shape, precision, columns).figure for columns in (BLOCK_COLUMNS, 1))
    return Measurement(block, single, "ms", f"{block / single:.2f} times as long")
