"""The integrals of tests/integrals.tsv, each by one whole command with the default settings and no hints.

A row is right if it converged and is within tolerance, flagged if it did not converge, and otherwise silently wrong,
which fails. The figure counts the convergent rows that are not right, and the baseline those of SciPy's quad at the
same tolerance. On a GPU a row must also finish in time; on the CPU the rows in more dimensions have no bar.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.integrate import quad

from suite import treadle
from suite.cases import Bar, Case, FailureError, Measurement, at_most
from suite.integrals import Integral, Outcome, read_table
from suite.programs import run_once
from suite.settings import Settings

MOST_MISSED = 2
MOST_SECONDS = 10
REHEARSAL_STRIDE = 10  # keeps some rows of each kind
OUT_OF_TOLERANCE = 3  # the exit status
PYTHON_NAMES = {
    name: getattr(np, name) for name in ("abs", "cos", "cosh", "exp", "floor", "inf", "log", "pi", "sin", "sqrt")
}

IN_TIME = Bar(
    f"{MOST_MISSED} missed, each row in {MOST_SECONDS} s",
    lambda found: found.figure <= MOST_MISSED and all(row["seconds"] <= MOST_SECONDS for row in found.details["rows"]),
)


@dataclass(frozen=True)
class Attempt:
    name: str
    outcome: Outcome
    seconds: float
    report: dict[str, Any]


def cases(settings: Settings) -> Iterator[Case]:
    table = read_table()[:: round(min(1 / settings.scale, REHEARSAL_STRIDE))]
    single, multiple = [row for row in table if len(row.ranges) == 1], [row for row in table if len(row.ranges) > 1]
    for device in ("cpu", "gpu"):
        measure = partial(_measure, settings, device)
        yield Case(f"known integrals, 1D, {device}", at_most(MOST_MISSED, "missed"), partial(measure, single))
        bar = IN_TIME if device == "gpu" else None
        yield Case(f"known integrals, 2D to 20D, {device}", bar, partial(measure, multiple))


def _attempt(settings: Settings, device: str, row: Integral) -> Attempt:
    words = [*treadle.command(settings, "integrate", device, None), row.formula, *row.ranges]
    run = run_once(settings, words, tolerated_status=OUT_OF_TOLERANCE)
    outcome = row.judge(run.report["value"], run.report["status"] == "converged")
    return Attempt(row.name, outcome, run.seconds, run.report)


def _quad(row: Integral) -> Outcome:
    """The table's formulas are Python, but for the spelling of a power."""
    function = eval(f"lambda x: {row.formula.replace('^', '**')}", PYTHON_NAMES)
    lower, upper = (eval(limit, PYTHON_NAMES) for limit in row.ranges[0].removeprefix("x=").split(":"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        value, _, _, *complaint = quad(
            lambda x: float(function(np.float64(x))), lower, upper, epsabs=0, epsrel=row.tolerance, full_output=True
        )
    return row.judge(value, converged=not complaint)


def _counts(outcomes: list[Outcome]) -> str:
    counts = Counter(outcomes)
    return f"{counts['right']} right, {counts['flagged']} flagged, {counts['silently wrong']} silently wrong"


def _measure(settings: Settings, device: str, rows: list[Integral]) -> Measurement:
    if device == "gpu":
        treadle.require_gpu(settings)
    attempts = [_attempt(settings, device, row) for row in rows]
    if wrong := [attempt.name for attempt in attempts if attempt.outcome == "silently wrong"]:
        raise FailureError(f"silently wrong: {', '.join(wrong)}")

    convergent = {row.name for row in rows if row.exact is not None}
    missed = [attempt.name for attempt in attempts if attempt.outcome != "right" and attempt.name in convergent]
    slowest = max(attempts, key=lambda attempt: attempt.seconds)
    note = (
        f"{_counts([attempt.outcome for attempt in attempts])}, of which {len(rows) - len(convergent)} diverge; "
        f"missed {', '.join(missed) or 'none'}; slowest {slowest.name}, {slowest.seconds:.3f} s"
    )
    baseline = None
    if len(rows[0].ranges) == 1:
        theirs = [_quad(row) for row in rows]
        baseline = len(convergent) - theirs.count("right")
        note += f". SciPy's quad: {_counts(theirs)}"
    return Measurement(len(missed), baseline, "missed", note, {"rows": [asdict(attempt) for attempt in attempts]})
