"""Reading a Matrix Market file of ten million entries, against scipy.io.mmread, each on every core allowed.

Treadle's time is the `read` that `treadle matvec` reports, which includes a .npy vector. SciPy's is that of the call.
Each is the best of five, taken in turns, and the products must agree. SciPy wrote the files.
"""

import os
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import scipy.io
import scipy.sparse

from suite.cases import Case, FailureError, Measurement, times_faster
from suite.programs import Command, run_once
from suite.settings import Settings

SIZE, ENTRIES, RUNS = 500_000, 10_000_000, 5


def cases(settings: Settings) -> Iterator[Case]:
    for field in ("real", "pattern"):
        yield Case(f"reading Matrix Market, {field}", times_faster(1), partial(_measure, settings, field))


def _measure(settings: Settings, field: str) -> Measurement:
    size, entries, random = settings.scaled(SIZE), settings.scaled(ENTRIES), np.random.default_rng(0)
    source, x_path, y_path = (settings.scratch / name for name in ("matrix.mtx", "x.npy", "y.npy"))
    cells = random.integers(size, size=entries), np.sort(random.integers(size, size=entries))
    matrix, x = scipy.sparse.coo_array((random.normal(size=entries), cells), (size, size)), random.normal(size=size)
    scipy.io.mmwrite(source, matrix, field=field, symmetry="general")
    np.save(x_path, x)

    cores = len(os.sched_getaffinity(0))  # SciPy has no argument for its threads
    command: Command = [settings.build / "treadle", "matvec", source, x_path, "-o", y_path, "--device=cpu", "--json"]
    ours, theirs = [], []
    for _ in range(RUNS):
        ours.append(run_once(settings, command, cores).report["seconds"]["read"])
        started = time.perf_counter()
        matrix = scipy.io.mmread(source)
        theirs.append(time.perf_counter() - started)
    if not np.allclose(np.load(y_path), matrix @ x, rtol=1e-12, atol=1e-12):
        raise FailureError("Treadle's product is not SciPy's")
    note = f"{source.stat().st_size / 1e6:.0f} MB on {cores} cores; SciPy {scipy.__version__}"
    return Measurement(min(ours), min(theirs), "s", note, {"treadle": ours, "scipy": theirs})
