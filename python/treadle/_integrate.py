"""Integrals of formulas and of Python's functions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from ctypes import byref
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning

from treadle import _integrand
from treadle._arguments import non_negative, whole_number
from treadle._c import integrate as c
from treadle._context import Context, borrow_context, from_c, to_c, warn

Limit = float | str

_RULES = {rule.name.lower(): rule for rule in c.Rule}
_STATUSES = np.array([verdict.name.lower().replace("_", "-") for verdict in c.Verdict])


@dataclass(frozen=True, eq=False)
class IntegralResult:
    """It unpacks as `value, error`, like the result of SciPy's quad. For a sweep, the first six are arrays."""

    value: Any
    error: Any
    converged: Any  # within tolerance, or by a fixed rule, which has none
    status: Any  # "converged", "estimated", or what went wrong
    evaluations: Any
    statistical: Any  # the error is a confidence limit, from random points
    bounded: bool  # the formula's bounds were searched for what the samples missed
    method: str
    device: str
    reason: str | None  # why it is not within tolerance; for a sweep, of the first integral that is not

    def __iter__(self) -> Iterator[Any]:
        return iter((self.value, self.error))

    def __float__(self) -> float:
        return float(self.value)


def _options(
    rule: str,
    intervals: int | None,
    rtol: float | None,
    atol: float,
    max_evaluations: int | None,
    max_seconds: float | None,
    seed: int,
) -> c.IntegrateOptions:
    if not isinstance(rule, str) or rule not in _RULES:
        raise ValueError(f"rule must be one of {', '.join(_RULES)}, not {rule!r}")
    is_fixed = _RULES[rule] >= c.Rule.TRAPEZOID
    if is_fixed and (rtol is not None or atol or max_evaluations is not None):
        raise ValueError(f"the {rule} rule takes intervals, and no rtol, atol or max_evaluations")
    if not is_fixed and intervals is not None:
        raise ValueError("intervals is for a fixed rule, such as rule='trapezoid'")
    return c.IntegrateOptions(
        rule=_RULES[rule],
        intervals=0 if intervals is None else whole_number("intervals", intervals, 1),
        relative_tolerance=-1 if rtol is None else non_negative("rtol", rtol),
        absolute_tolerance=non_negative("atol", atol),
        most_evaluations=0 if max_evaluations is None else whole_number("max_evaluations", max_evaluations, 0),
        most_seconds=0 if max_seconds is None else non_negative("max_seconds", max_seconds),
        seed=whole_number("seed", seed, 0, bits=64),
    )


def _solve(
    context: Context, integral: c.Integral, table: NDArray[np.float64], options: c.IntegrateOptions
) -> IntegralResult:
    report = c.IntegralReport()
    if table.ndim == 1:
        context.call(c.integrate, byref(integral), table.ctypes.data, byref(options), byref(report))
        each = {name: getattr(report, name) for name, *_ in c.SweepRow._fields_}
    else:
        rows = np.empty(table.shape[:-1], np.dtype(c.SweepRow))
        arguments = byref(integral), table.ctypes.data, rows.size, byref(options), rows.ctypes.data, byref(report)
        context.call(c.integrate_sweep, *arguments)
        each = {name: rows[name].copy() for name, *_ in c.SweepRow._fields_}
    verdict = each.pop("verdict")
    return IntegralResult(
        **each,
        converged=verdict <= c.Verdict.ESTIMATED,
        status=str(_STATUSES[verdict]) if table.ndim == 1 else _STATUSES[verdict],
        bounded=report.bounded,
        method=from_c(report.method),
        device=from_c(report.device),
        reason=from_c(report.reason) or None,
    )


def _warn_of_failures(result: IntegralResult) -> None:
    failed = np.logical_not(result.converged)
    if failed.any():
        what = f"{failed.sum()} of {failed.size} integrals are" if failed.ndim else "the integral is"
        warn(
            f"{what} not within tolerance ({np.asarray(result.status)[failed][0]}): {result.reason}", ConvergenceWarning
        )


def integrate(
    integrand: str | Callable[..., Any],
    *ranges: Limit | Sequence[Limit] | Mapping[str, Sequence[Limit]],
    args: Any = (),
    vectorized: bool = False,
    parameters: Mapping[str, ArrayLike] | None = None,
    rtol: float | None = None,
    atol: float = 0.0,
    rule: str = "auto",
    intervals: int | None = None,
    max_evaluations: int | None = None,
    max_seconds: float | None = 9.0,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
) -> IntegralResult:
    """The integral of a formula or a function, with an estimate of its error.

    One that is not within tolerance is still returned, with a ConvergenceWarning.

    Parameters
    ----------
    integrand : str or callable
        A formula such as "exp(-x^2)", which runs on every core or on a GPU. Or a function, which is called as
        `integrand(x, y, ..., *args, **parameters)` on the calling thread. What it raises ends the integral, but a
        scalar function may divide by zero, overflow or leave a math function's domain where that does not matter.
    *ranges
        `lower, upper`; or a pair for each variable, which are named x, y and z, or x1, x2 and so on if there are more;
        or one dict from names to pairs. They run from the outermost in. A limit is a number, which may be infinite, or
        a formula of the parameters and of earlier variables.
    args : tuple
        Further arguments of a function.
    vectorized : bool
        Whether the function takes an array for each variable, and returns an array of the same shape.
    parameters : dict, optional
        Numbers by name. Arrays are broadcast against each other, and give a sweep: an integral for each element.
    rtol, atol : float
        The goal is an error of at most max(atol, rtol * |value|). The default is 1e-10 in one dimension, 1e-6 in more.
    rule : str
        "auto", "adaptive" or "qmc"; or a fixed rule: "trapezoid", "midpoint", "simpson", "romberg" or "gauss".
    intervals : int, optional
        Of a fixed rule, along each axis.
    max_evaluations, max_seconds : optional
        When to give up on an integral. None or 0 is no limit.
    seed : int
        For random points.
    device : "auto", "cpu", "gpu" or "gpu:N"
    threads : int, optional
        The default is every core that the process may use.
    """
    args = args if isinstance(args, tuple) else (args,)
    parameters = {} if parameters is None else dict(parameters)
    options = _options(rule, intervals, rtol, atol, max_evaluations, max_seconds, seed)
    integral, table = _integrand.describe(ranges, list(parameters)), _integrand.parameter_table(parameters)
    if not isinstance(integrand, str) and not callable(integrand):
        raise TypeError(f"the integrand must be a formula or a function, not {type(integrand).__name__}")
    if isinstance(integrand, str) and args:
        raise ValueError("args is for a function: give a formula its numbers by name, as in parameters={'a': 2}")

    function = None
    # TREADLE_DEVICE=gpu must not make a function fail.
    with borrow_context("cpu" if callable(integrand) and device == "auto" else device, threads) as context:
        if isinstance(integrand, str):
            integral.formula = to_c(integrand)
        else:
            function = _integrand.Function(integrand, args, integral.dimensions, list(parameters))
            evaluate = function.all_at_once if vectorized else function.point_by_point
            integral.callback = c.Integrand(context.guarded(evaluate, False))
        result = _solve(context, integral, table, options)
    if function and function.fault and not np.all(result.converged):
        raise function.fault
    _warn_of_failures(result)
    return result
