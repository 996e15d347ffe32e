"""Between the library's models and scikit-learn's layout, which sorts the classes and scores the second of two."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_int, c_int32, c_int64, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treadle._c import train as c
from treadle._context import Context, from_c, owned, to_c
from treadle._linear.objective import Floats, Objective, doubles


@dataclass(frozen=True)
class Weights:
    coef: Floats  # a row for each class, or one row
    intercept: Floats

    def after_shift(self, offsets: Floats) -> "Weights":
        """Those that give the same scores once `offsets` are taken from each row."""
        return Weights(self.coef, self.intercept + self.coef @ offsets)


def classes_of(model: c_void_p) -> NDArray[Any]:
    """In the model's order; empty unless it classifies."""
    pointer = c.model_labels(model)
    labels = pointer[: c.model_classes(model)] if pointer else []
    if labels and c.model_class_name(model, labels[0]) is not None:
        return np.array([from_c(c.model_class_name(model, label)) for label in labels], dtype=object)
    return np.array(labels, dtype=np.int64)


def weights_of(model: c_void_p) -> Weights:
    count, features = c_int64(), POINTER(c_int32)()
    pointer = c.model_stored_weights(model, byref(count), byref(features))
    bias, columns = c.model_bias(model), c.model_columns(model)
    stored = np.ctypeslib.as_array(pointer, (count.value + (bias >= 0), columns))
    rho = c.model_rho(model)
    order = np.argsort(classes_of(model))
    if len(order) != 2:
        stored = stored[:, order] if len(order) else stored
    elif columns == 2:
        stored = stored[:, order[1:]] - stored[:, order[:1]]
    elif order[1] != 0:
        stored, rho = 0 - stored, -rho
    coef = np.zeros((stored.shape[1], c.model_features(model)))
    coef[:, np.ctypeslib.as_array(features, (count.value,)) if features else slice(None)] = stored[: count.value].T
    return Weights(coef, (bias * stored[-1] if bias >= 0 else np.zeros(len(coef))) - rho)


def _name_classes(classes: NDArray[Any], parts: c.ModelParts) -> None:
    """Whole numbers of 32 bits are labels, as in LIBLINEAR. Anything else is stored as text."""
    values = classes.tolist()
    parts.classes = len(values)
    if all(isinstance(value, int | float) and value % 1 == 0 and abs(value) < 2**31 for value in values):
        parts.labels = (c_int * len(values))(*map(int, values))
    else:
        parts.class_names = (c_char_p * len(values))(*(to_c(str(value)) for value in values))


@contextmanager
def model_of(
    context: Context, objective: Objective, weights: Weights, classes: NDArray[Any] | None
) -> Iterator[c_void_p]:
    options, parts = objective.to_options(), c.ModelParts(features=weights.coef.shape[1])
    if options.bias <= 0 and weights.intercept.any():
        options.bias = 1
    rows = weights.coef.T if options.bias < 0 else np.vstack([weights.coef.T, weights.intercept / options.bias])
    columns = 1 if classes is None or len(classes) == 2 else len(classes)
    if rows.shape[1] != columns:
        raise ValueError(f"a model holds {columns} set(s) of weights here, but coef_ has {rows.shape[1]}")
    if classes is not None and len(classes) == 2:
        classes = classes[::-1]
        rows = rows * [0.5, -0.5] if objective.loss.ties_classes else rows
    if classes is not None:
        _name_classes(classes, parts)
    parts.weights = doubles(rows)
    with owned(c.model_destroy) as model:
        context.call(c.model_assemble, byref(options), byref(parts), byref(model))
        yield model
