"""Rows that the library holds, and fits to them."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import byref, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from treadle._c import train as c
from treadle._context import Context, borrow_context, owned, warn
from treadle._linear.centring import offsets_of, shifted
from treadle._linear.objective import Floats, Objective, doubles
from treadle._linear.weights import Weights, model_of, weights_of
from treadle._operand import Operand

Groups = NDArray[np.int64] | None

# Stands for no penalty. On columns and row weights scaled to 1, what is left of it moves the weights by about its
# inverse.
BOUNDLESS_COST = 1e10

# A gap of g leaves weights uncertain by about its root. Where Newton's steps double the digits, more of those take no
# noticeable time on few entries.
FEW_ENTRIES = 20_000
FINE_GAP, FINEST_GAP = 1e-10, 1e-18
_QUICK_LOSSES = ("logistic", "softmax", "squared-hinge", "squared-epsilon-insensitive", "poisson")

ONE_THREADS_ENTRIES = 2_000  # on so few, asking the system how many cores there are is a tenth of the fit


@dataclass(frozen=True)
class Effort:
    """When a fit stops. None leaves it to the library."""

    gap: float | None = None  # beyond which there is a warning
    most_iterations: int | None = None
    verbose: bool = False
    aim: float | None = None  # a finer gap, which is sought but not owed


@dataclass(frozen=True)
class Fit:
    weights: Weights
    gap: float
    iterations: int
    device: str
    stopped_short: bool
    objective: float = np.nan


def _print_iteration(_data: int, iteration: Any) -> None:
    now = iteration.contents
    print(f"fit {now.fit}, iteration {now.iteration}: objective {now.objective:.10g}, at least {now.lower_bound:.10g}",
          file=sys.stderr)  # fmt: skip


def _balanced(weights: Weights, objective: Objective) -> Weights:
    """Only the differences between classes matter to the loss, so what no penalty holds is made to sum to 0."""
    coef, intercept = weights.coef, weights.intercept
    return Weights(
        coef - coef.mean(axis=0) if objective.cost == np.inf else coef,
        intercept - intercept.mean() if objective.frees_bias or objective.cost == np.inf else intercept,
    )


@dataclass(frozen=True)
class TrainingSet:
    context: Context
    handle: c_void_p
    operand: Operand
    class_count: int  # the labels are the classes' numbers, from 0; 0 if they are values
    offsets: Floats | None  # that were taken from the columns

    def _aim(self, objective: Objective, effort: Effort, gap: float) -> float:
        if self.operand.arrays.entries > FEW_ENTRIES or objective.method not in ("auto", "newton"):
            return effort.aim or gap
        if objective.loss.name == "squared":
            return FINEST_GAP
        return max(gap**2, FINE_GAP) if objective.loss.name in _QUICK_LOSSES else gap

    def _options(self, objective: Objective, effort: Effort) -> c.TrainOptions:
        options = objective.to_options()
        objective.attach_own_loss(options, self.context)
        if objective.cost == np.inf:
            options.cost, options.l1_ratio, options.scales = BOUNDLESS_COST, 0, self.operand.card is None
        if effort.gap is not None:
            options.gap = max(FINEST_GAP, min(self._aim(objective, effort, effort.gap), effort.gap))
        options.most_iterations = effort.most_iterations or 0
        if effort.verbose:
            options.trace = c.TraceFunction(self.context.guarded(_print_iteration, None))
        return options

    def fit(
        self, objective: Objective, effort: Effort, row_weights: Floats | None = None, start: Weights | None = None
    ) -> Fit:
        options, report = self._options(objective, effort), c.TrainReport()
        if row_weights is not None:
            is_scale_free = objective.cost == np.inf and row_weights.any()
            options.row_weights = doubles(row_weights / row_weights.mean() if is_scale_free else row_weights)
        with ExitStack() as models:
            if start is not None:
                start = start if self.offsets is None else start.after_shift(self.offsets)
                classes = np.arange(self.class_count) if self.class_count else None
                options.start = models.enter_context(model_of(self.context, objective, start, classes))
            model = models.enter_context(owned(c.model_destroy))
            warnings = self.context.call_quietly(c.train, self.handle, byref(options), byref(model), byref(report))
            weights = weights_of(model)
        if self.offsets is not None:
            weights = weights.after_shift(-self.offsets)
        if objective.loss.ties_classes and len(weights.coef) > 1:
            weights = _balanced(weights, objective)
        for message in warnings if report.converged else warnings[:-1]:  # the last is the command's advice on stopping
            warn(message)
        is_short = not report.converged and not (effort.gap is not None and report.gap <= effort.gap)
        gap = report.gap if objective.cost < np.inf else np.nan
        return Fit(weights, gap, report.iterations, report.device.decode(), is_short, report.objective)


@contextmanager
def _dataset(context: Context, operand: Operand, labels: NDArray[Any], groups: Groups) -> Iterator[c_void_p]:
    arrays = byref(operand.arrays), doubles(labels), None if groups is None else groups.ctypes.data
    with owned(c.dataset_destroy) as handle:
        try:
            context.call_briefly(c.dataset_from_arrays, *arrays, byref(handle))
        except ValueError as error:
            counting = " (counting rows from 1)" if str(error).startswith("row ") else ""
            raise ValueError(f"X is not valid: {error}{counting}") from None
        yield handle


@contextmanager
def training_set(
    operand: Operand,
    labels: NDArray[Any],
    device: str,
    *,
    has_free_intercept: bool,
    class_count: int = 0,
    groups: Groups = None,
) -> Iterator[TrainingSet]:
    """`labels` and `groups` have a number for each row."""
    threads = 1 if operand.arrays.entries <= ONE_THREADS_ENTRIES else None
    with borrow_context(operand.device_for(device), threads) as context, ExitStack() as held:
        handle = held.enter_context(_dataset(context, operand, labels, groups))  # which checks X, so it comes first
        offsets = offsets_of(operand.matrix) if has_free_intercept and operand.card is None else None
        if offsets is not None:
            held.close()
            operand = Operand(shifted(operand.matrix, offsets))
            handle = held.enter_context(_dataset(context, operand, labels, groups))
        yield TrainingSet(context, handle, operand, class_count, offsets)


def warn_of_stops(fits: list[Fit], effort: Effort) -> None:
    short = [fit for fit in fits if fit.stopped_short]
    if not short:
        return
    worst = max(short, key=lambda fit: fit.gap)
    which = "the fit" if len(fits) == 1 else f"{len(short)} of {len(fits)} fits"
    distance = f" at a relative duality gap of {worst.gap:.3g}" if np.isfinite(worst.gap) else ""
    was_cut = effort.most_iterations is not None and worst.iterations >= effort.most_iterations
    advice = "Raise max_iter, or scale the data" if was_cut else "Scale the data, strengthen the penalty or raise tol"
    warn(f"{which} did not converge, and stopped{distance} after {worst.iterations} iterations. {advice}.",
         ConvergenceWarning)  # fmt: skip
