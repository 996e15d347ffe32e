"""Xw plus X'r on one core, through the public matrix and in the caller's ordering, against SciPy.

SciPy has the matrix both as CSR and as CSC, and takes the faster for each product. The bar is for the rcv1 shape.
Treadle stores doubles as floats where that is exact, so that case has a row of its own, without a bar.
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

from suite import datasets, judge
from suite.cases import Case, Measurement, times_faster
from suite.programs import run_once
from suite.settings import Settings

PROGRAM = Path(__file__).resolve().parents[2] / "scipy_products.py"
SHAPES = ("rcv1", "news20")
SPEED_UP = 1.5
TOLERANCES = {"float": 1e-5, "double": 1e-13, "double with float values": 1e-13}  # of the sizes of a row's terms


def cases(settings: Settings) -> Iterator[Case]:
    for shape, precision in product(SHAPES, TOLERANCES):
        bar = times_faster(SPEED_UP) if shape == "rcv1" and precision in ("float", "double") else None
        yield Case(
            f"Xw + X'r, {shape}-shaped, {precision}, one core", bar, partial(_measure, settings, shape, precision)
        )


def _measure(settings: Settings, shape: str, precision: str) -> Measurement:
    library, prefix = settings.build / "libtreadle.so", datasets.shaped(settings, shape).prefix
    found = run_once(settings, [sys.executable, PROGRAM, library, prefix, precision], cores=1).report
    judge.require_at_most("the difference from SciPy", found["error"], TOLERANCES[precision])
    ours, theirs = found["treadle_ms"], found["scipy_ms"]
    note = (
        f"{ours[0]:.1f} + {ours[1]:.1f} ms against {theirs[0]:.1f} + {theirs[1]:.1f}; "
        f"prepared in {found['prepare_ms']:.0f} ms"
    )
    return Measurement(sum(ours), sum(theirs), "ms", note, found)
