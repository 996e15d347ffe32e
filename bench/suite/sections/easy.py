"""One easy integral, as a whole command with the device left to Treadle, against `treadle --version`."""

import math
from collections.abc import Iterator
from functools import partial

from suite import judge
from suite.cases import Bar, Case, FailureError, Measurement
from suite.programs import Timing, run_once
from suite.settings import Settings

RUNS = 21
SLACK_MILLISECONDS = 10
BAR = Bar(
    f"within {SLACK_MILLISECONDS} ms",
    lambda found: found.baseline is not None and found.figure <= found.baseline + SLACK_MILLISECONDS,
)
INTEGRALS = {("sin(x)", "x=0:pi"): 2, ("exp(-x^2)", "x=-inf:inf"): math.sqrt(math.pi), ("log(x)", "x=0:1"): -1}


def cases(settings: Settings) -> Iterator[Case]:
    for words, exact in INTEGRALS.items():
        yield Case(f"easy integral, {' '.join(words)}", BAR, partial(_measure, settings, words, exact))


def _measure(settings: Settings, words: tuple[str, ...], exact: float) -> Measurement:
    program = settings.build / "treadle"
    ours, bare = Timing([]), Timing([])
    for _ in range(RUNS):  # in turn, so that a busy moment slows both
        ours.runs.append(run_once(settings, [program, "integrate", *words, "--device", "auto", "--json"]))
        bare.runs.append(run_once(settings, [program, "--version"]))
    report = ours.median.report
    judge.require_close("the value and the exact one", report["value"], exact, 1e-10)
    if report["device"] != "cpu":
        raise FailureError(f"it ran on {report['device']}")
    note = f"{report['evaluations']} evaluations, in {1000 * report['seconds']:.2f} ms"
    details = {"seconds": ours.seconds, "version_seconds": bare.seconds}
    return Measurement(1000 * ours.median.seconds, 1000 * bare.median.seconds, "ms", note, details)
