"""What a fit minimises, in the library's terms: penalty + cost * the sum of the rows' losses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treadle._c import train as c
from treadle._context import Context, to_c

Floats = NDArray[np.float64]
LossCallable = Callable[[Floats, Floats], tuple[ArrayLike, ArrayLike]]

USUAL_TUBE = 0.1
_TIED_LOSSES = ("softmax", "multiclass-hinge")


@dataclass(frozen=True)
class Loss:
    """One that is built in, a formula of f and y, or a callable."""

    name: str
    parameter: float | None = None
    own: str | LossCallable | None = None

    @classmethod
    def parse(cls, given: object) -> "Loss":
        """Reads NAME, NAME:PARAMETER or a formula, as the command's --loss does."""
        if callable(given):
            return cls("callback", own=given)
        if not isinstance(given, str):
            raise ValueError(f"loss must be a name, a formula or a callable, not {given!r}")
        name, colon, parameter = given.partition(":")
        number = c.loss_named(to_c(name.strip()))
        if number in (c.NO_LOSS, c.LOSS_FORMULA, c.LOSS_CALLBACK):
            return cls("formula", own=given)
        try:
            value = float(parameter) if colon else None
        except ValueError:
            value = np.nan
        if value is not None and not 0 <= value < np.inf:
            raise ValueError(f"the parameter of the loss {name} must be a number that is not negative: {parameter!r}")
        return cls(c.loss_name(number).decode(), value)

    @property
    def ties_classes(self) -> bool:
        """Whether it fits all classes together, and so has a column of weights for each even of two."""
        return self.name in _TIED_LOSSES


@dataclass(frozen=True)
class Objective:
    task: c.Task
    loss: Loss
    cost: float = 1.0  # infinity for no penalty
    l1_ratio: float = 0.0
    bias: float = -1.0  # the value of the constant feature; negative for none
    frees_bias: bool = False  # from the penalty
    class_factors: Floats | None = None  # of the cost, by LIBLINEAR's rule: against the rest, only a class's own rows
    class_costs: Floats | None = None
    method: str = "auto"

    def to_options(self) -> c.TrainOptions:
        """With the losses of the caller's left to attach_own_loss()."""
        options = c.TrainOptions(
            cost=self.cost if self.cost < np.inf else 1,
            tube=USUAL_TUBE,
            bias=self.bias,
            free_bias=self.frees_bias,
            l1_ratio=self.l1_ratio,
            loss=c.loss_named(to_c(self.loss.name)),
            loss_parameter=-1 if self.loss.parameter is None else self.loss.parameter,
            task=self.task,
            method=c.METHODS.index(self.method),
        )
        if self.class_factors is not None:
            weights = [c.ClassWeight(label=label, weight=factor) for label, factor in enumerate(self.class_factors)]
            options.class_weights = (c.ClassWeight * len(weights))(*weights)
            options.class_weight_count = len(weights)
        if self.class_costs is not None:
            options.class_costs = doubles(self.class_costs)
            options.class_cost_rows = len(self.class_costs)
        return options

    def attach_own_loss(self, options: c.TrainOptions, context: Context) -> None:
        if isinstance(self.loss.own, str):
            options.formula = to_c(self.loss.own)
        elif self.loss.own is not None:
            options.callback = c.LossFunction(context.guarded(_as_callback(self.loss.own), False))


def doubles(array: ArrayLike) -> Any:
    """A pointer that keeps its array alive."""
    return np.require(array, np.float64, ["C", "A"]).ctypes.data_as(c.Doubles)


def _as_callback(loss: LossCallable) -> Callable[..., bool]:
    def callback(_data: int, count: int, *pointers: Any) -> bool:
        scores, labels, *outputs = (np.ctypeslib.as_array(pointer, (count,)) for pointer in pointers)
        results = loss(scores.copy(), labels.copy())  # the callable may keep or change what it is given
        if not isinstance(results, tuple | list) or [np.shape(result) for result in results] != [(count,)] * 2:
            raise ValueError("the loss must return a pair of arrays shaped like the scores: its values and its slopes")
        for output, result in zip(outputs, results, strict=True):
            output[:] = result
        return True

    return callback
