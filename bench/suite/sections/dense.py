"""Xw, X'r and X'DXv with a dense matrix of 1 GB on the GPU, through the public matrix, against cuBLAS's gemv.

For each product, cuBLAS gets the better of a matrix by rows and one by columns. Its time for X'DXv is the sum of those
two, with nothing for D. treadle-bench-dense times both and compares their results.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from suite import judge, treadle
from suite.cases import Case, Measurement, shared, times_faster
from suite.programs import built, run_once
from suite.settings import Settings

BYTES = 10**9
LEAST_BYTES = 10**6  # however small the scale
WIDTHS = (28, 54, 784, 2000)
BARS = {"Xw": 0.95, "X'r": 0.95, "X'DXv": 1.6}  # in float, and in the order of the program's report
TOLERANCES = {"float": 1e-3, "double": 1e-11}  # for sums of up to nine million terms, taken in different orders


def cases(settings: Settings) -> Iterator[Case]:
    for precision, width, name in product(TOLERANCES, WIDTHS, BARS):
        bar = times_faster(BARS[name]) if precision == "float" else None
        measure = partial(_against_cublas, settings, precision, width, name)
        yield Case(f"{name}, dense, {width} columns, {precision}", bar, measure)


@shared
def _by_width(settings: Settings, precision: str) -> dict[str, Any]:
    treadle.require_gpu(settings)
    program = built(settings, "treadle-bench-dense")
    return run_once(settings, [program, precision, max(LEAST_BYTES, round(BYTES * settings.scale)), *WIDTHS]).report


def _against_cublas(settings: Settings, precision: str, width: int, name: str) -> Measurement:
    found = _by_width(settings, precision)[str(width)]
    judge.require_at_most("the difference from cuBLAS", found["error"], TOLERANCES[precision])
    place = list(BARS).index(name)
    theirs = [*found["cublas_ms"], sum(found["cublas_ms"])]
    note = f"{found['rows']} rows; they differ by {found['error']:.0e}"
    return Measurement(found["treadle_ms"][place], theirs[place], "ms", note, found)
