"""A million integrals, `sin(a*x)/(1+x^2)` over x=0:10 for a from 1 to 100, as one whole command that writes its CSV.

It is timed with an empty kernel cache, so that the formula is compiled, and with a warm one. The baseline is a loop
over SciPy's quad at the same tolerance, timed on a sample of the rows and scaled up. That sample is also checked
against another method, QUADPACK's for a sine weight. The bar is for a Hopper card; a machine without
a card, which would take minutes, sweeps fewer rows.
"""

import math
import shutil
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.integrate import quad

from suite import judge, treadle
from suite.cases import Case, FailureError, Measurement, at_most, shared
from suite.programs import Timing, run_once
from suite.settings import Settings

GPU_ROWS, CPU_ROWS, SAMPLE_ROWS, RUNS = 1_000_000, 10_000, 500, 3
TOLERANCE = 1e-10
MOST_SECONDS = 1.5
UPPER = 10


def cases(settings: Settings) -> Iterator[Case]:
    bar = at_most(MOST_SECONDS, "s") if treadle.card(settings) else None
    rows = settings.scaled(GPU_ROWS if treadle.card(settings) else CPU_ROWS)
    yield Case(f"sweep of {rows:,}, empty kernel cache", bar, partial(_measure, settings, rows, False))
    yield Case(f"sweep of {rows:,}, warm kernel cache", bar, partial(_measure, settings, rows, True))


def _integrand(x: float, a: float) -> float:
    return math.sin(a * x) / (1 + x * x)


@shared
def _quad_seconds_a_row() -> float:
    started = time.perf_counter()
    for a in np.linspace(1, 100, SAMPLE_ROWS).tolist():
        quad(_integrand, 0, UPPER, args=(a,), epsabs=0, epsrel=TOLERANCE, limit=1000)
    return (time.perf_counter() - started) / SAMPLE_ROWS


def _check(lines: list[str], rows: int) -> float:
    """The largest relative error in the sample."""
    if len(lines) != rows or not all(line.endswith(",converged") for line in lines):
        raise FailureError(f"the file does not hold {rows} converged rows")
    errors = []
    for line in lines[:: max(1, rows // SAMPLE_ROWS)]:
        a, value = map(float, line.split(",")[:2])
        exact = quad(lambda x: 1 / (1 + x * x), 0, UPPER, weight="sin", wvar=a, epsabs=0, epsrel=TOLERANCE / 100)[0]
        errors.append(abs(value / exact - 1))
        judge.require_at_most(f"the relative error at a = {a}", errors[-1], TOLERANCE)
    return float(max(errors))


def _measure(settings: Settings, rows: int, is_warm: bool) -> Measurement:
    if not is_warm:
        treadle.require_gpu(settings)  # the CPU compiles nothing
    cache, output = settings.scratch / "kernels", settings.scratch / "sweep.csv"
    words = [*treadle.command(settings, "integrate", "auto", None), "sin(a*x)/(1+x^2)", f"x=0:{UPPER}"]
    words += ["--sweep", f"a=1:100:{rows}", "-o", output]
    variables = {"TREADLE_CACHE_DIR": str(cache), "CUDA_CACHE_DISABLE": "1"}  # NVRTC has a cache of its own
    run = partial(run_once, settings, words, variables=variables)
    if is_warm and treadle.card(settings):
        run()
    timing = Timing([])
    for _ in range(RUNS):
        output.unlink(missing_ok=True)  # or the run would pay for freeing the last one's file
        if not is_warm:
            shutil.rmtree(cache, ignore_errors=True)
        timing.runs.append(run())
    error = _check(output.read_text().splitlines()[1:], rows)
    report = timing.median.report
    note = f"on {report['device']}, {report['evaluations'] / rows:.0f} evaluations a row; largest error {error:.0e}"
    details = {"seconds": timing.seconds, "report": report}
    return Measurement(timing.median.seconds, rows * _quad_seconds_a_row(), "s", note, details)
