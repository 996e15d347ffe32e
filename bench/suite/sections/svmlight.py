"""The Python package's load_svmlight_file on two cores, against scikit-learn's.

The files are the first rows of the rcv1-shaped set, whose values have eight digits, and of the url-shaped set, whose
values are all 1. Times are of the call: the best of nine for Treadle and of three for scikit-learn, taken in turns.
The matrices and the labels must be equal.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from suite import datasets
from suite.cases import Case, FailureError, Measurement, times_faster
from suite.programs import built, run_once
from suite.settings import Settings

CORES, ROWS = 2, 100_000
BENCH = Path(__file__).resolve().parents[2]


def cases(settings: Settings) -> Iterator[Case]:
    for shape in ("rcv1", "url"):
        title = f"load_svmlight_file, {shape}-shaped, {CORES} cores"
        yield Case(title, times_faster(15), partial(_measure, settings, shape))


def _measure(settings: Settings, shape: str) -> Measurement:
    text = datasets.shaped(settings, shape, ROWS).train
    variables = {"TREADLE_LIBRARY": str(built(settings, "libtreadle.so")), "PYTHONPATH": str(BENCH.parent / "python")}
    found = run_once(settings, [sys.executable, BENCH / "load_svmlight.py", text], CORES, variables=variables).report
    if not found["agree"]:
        raise FailureError("Treadle's matrix or labels are not scikit-learn's")
    note = f"{text.stat().st_size / 1e6:.0f} MB; scikit-learn {found['version']}"
    return Measurement(min(found["treadle"]), min(found["scikit-learn"]), "s", note, found)
