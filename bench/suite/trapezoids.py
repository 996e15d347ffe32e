"""The trapezoid rule's formulas, the programs of bench/trapezoid/ that time it, and the errors of their values."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from types import ModuleType
from typing import Any

import numpy as np

from suite import judge
from suite.cases import Measurement, shared
from suite.programs import built, run_once
from suite.settings import Settings

TOLERANCE = 1e-14
BASELINE_TOLERANCE = 1e-8  # of a plain sum in double: enough to show that it does the same job


@dataclass(frozen=True)
class Formula:
    text: str
    upper: float  # it starts at 0
    array_form: Callable[[ModuleType, Any], Any]  # takes numpy or cupy, and x
    integral: float

    def error(self, value: float, intervals: int) -> float:
        """Relative to the rule's exact sum, which is the integral and the first term of Euler and Maclaurin."""
        tiny = 1e-20  # a complex step gives a slope without cancellation
        slopes = self.array_form(np, np.array([0, self.upper]) + tiny * 1j).imag / tiny
        exact = self.integral + (self.upper / intervals) ** 2 / 12 * float(slopes[1] - slopes[0])
        return abs(value / exact - 1)


SQUARE = Formula("x^2", 1, lambda _, x: x * x, 1 / 3)
TRANSCENDENTAL = (
    Formula("exp(-x^2)", 3, lambda arrays, x: arrays.exp(-x * x), math.sqrt(math.pi) / 2 * math.erf(3)),
    Formula(
        "sin(x)*exp(-x)",
        10,
        lambda arrays, x: arrays.sin(x) * arrays.exp(-x),
        (1 - math.exp(-10) * (math.sin(10) + math.cos(10))) / 2,
    ),
    Formula("log(1+x)/(1+x^2)", 1, lambda arrays, x: arrays.log(1 + x) / (1 + x * x), math.pi * math.log(2) / 8),
)


@dataclass(frozen=True)
class Outcome:
    milliseconds: float
    error: float


def intervals(settings: Settings, device: str) -> int:
    """Never so few that one term of Euler and Maclaurin would not do."""
    return max(1 << 16, settings.scaled(1 << 28 if device == "gpu" else 1 << 26) // 2 * 2)


@shared
def _lines(settings: Settings, device: str) -> list[dict[str, Any]]:
    program = built(settings, f"treadle-bench-trapezoid-{device}")
    return list(map(json.loads, run_once(settings, [program, intervals(settings, device)]).output.splitlines()))


def outcome(settings: Settings, device: str, formula: Formula, method: str) -> Outcome:
    [line] = (line for line in _lines(settings, device) if (line["formula"], line["method"]) == (formula.text, method))
    return Outcome(line["ms"], formula.error(line["value"], intervals(settings, device)))


def compare(ours: Outcome, theirs: Outcome, their_tolerance: float = BASELINE_TOLERANCE) -> Measurement:
    judge.require_at_most("Treadle's relative error", ours.error, TOLERANCE)
    judge.require_at_most("the baseline's relative error", theirs.error, their_tolerance)
    note = f"relative error {ours.error:.1e} against {theirs.error:.1e}"
    details = {"treadle": asdict(ours), "baseline": asdict(theirs)}
    return Measurement(ours.milliseconds, theirs.milliseconds, "ms", note, details)
