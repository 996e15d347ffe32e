"""A row of the table: what to measure, the bar it must meet, and how it came out."""

import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Literal, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

STARTED = time.monotonic()


class UnavailableError(Exception):
    """This machine lacks a device, a baseline or a data set."""


class FailureError(Exception):
    """A program crashed, ran out of time or gave a wrong answer."""


class OvertimeError(FailureError):
    """A program was stopped at its time limit."""


@dataclass(frozen=True)
class Measurement:
    """Less is better, in the figure and in the baseline."""

    figure: float
    baseline: float | None
    unit: str
    note: str
    details: dict[str, Any] = field(default_factory=dict)  # for --json


@dataclass(frozen=True)
class Bar:
    text: str
    is_met: Callable[[Measurement], bool]


def times_faster(factor: float) -> Bar:
    return Bar(f"{factor:g}x", lambda found: found.baseline is not None and found.baseline >= factor * found.figure)


def times_as_long(factor: float) -> Bar:
    return Bar(f"at most {factor:g}x as long", times_faster(1 / factor).is_met)


def at_most(limit: float, unit: str) -> Bar:
    return Bar(f"{limit:g} {unit}", lambda found: found.figure <= limit)


@dataclass(frozen=True)
class Case:
    title: str
    bar: Bar | None
    measure: Callable[[], Measurement]


@dataclass(frozen=True)
class Result:
    title: str
    bar: str
    verdict: Literal["met", "missed", "no bar", "skipped", "failed"]
    measurement: Measurement | None = None
    reason: str = ""  # why there is no measurement


def shared(measure: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Lets rows share a measurement. A failure is remembered too, so that a hang is waited for only once."""
    outcomes: dict[object, Answer | FailureError] = {}

    @wraps(measure)
    def recall(*arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        key = (*arguments, *options.items())
        if key not in outcomes:
            try:
                outcomes[key] = measure(*arguments, **options)
            except FailureError as error:
                outcomes[key] = error
        outcome = outcomes[key]
        if isinstance(outcome, FailureError):
            raise outcome
        return outcome

    return recall


def progress(line: str) -> None:
    print(f"[{time.monotonic() - STARTED:4.0f} s] {line}", file=sys.stderr, flush=True)


def run_case(case: Case) -> Result:
    """Whatever goes wrong spoils this row alone: the others may have taken minutes."""
    bar = case.bar.text if case.bar else ""
    try:
        measurement = case.measure()
    except UnavailableError as error:
        return Result(case.title, bar, "skipped", reason=str(error))
    except FailureError as error:
        return Result(case.title, bar, "failed", reason=str(error))
    except Exception as error:
        traceback.print_exc()
        return Result(case.title, bar, "failed", reason=repr(error))
    if case.bar is None:
        return Result(case.title, bar, "no bar", measurement)
    return Result(case.title, bar, "met" if case.bar.is_met(measurement) else "missed", measurement)
