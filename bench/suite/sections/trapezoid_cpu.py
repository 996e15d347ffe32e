"""The trapezoid rule on one core, with 2^26 intervals: a whole call of the library against the plain C loop at -O2."""

from collections.abc import Iterator
from functools import partial

from suite import trapezoids
from suite.cases import Case, Measurement, times_faster
from suite.settings import Settings
from suite.trapezoids import SQUARE, TRANSCENDENTAL, Formula

SPEED_UP = 2


def cases(settings: Settings) -> Iterator[Case]:
    for formula in (SQUARE, *TRANSCENDENTAL):
        yield Case(f"trapezoid, {formula.text}, one core", times_faster(SPEED_UP), partial(_measure, settings, formula))


def _measure(settings: Settings, formula: Formula) -> Measurement:
    ours, theirs = (trapezoids.outcome(settings, "cpu", formula, name) for name in ("treadle", "plain loop"))
    return trapezoids.compare(ours, theirs)
