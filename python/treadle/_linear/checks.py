"""Checks of an estimator's parameters and data. All raise ValueError."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from treadle import _memory
from treadle._linear.objective import Floats


def number(name: str, value: Any, interval: str) -> float:
    """`interval` is written as in "(0, inf]"."""
    low, high = map(float, interval[1:-1].split(","))
    ends = [end for end, bracket in ((low, interval[0]), (high, interval[-1])) if bracket in "[]"]
    if not isinstance(value, Real) or not (low < float(value) < high or value in ends):
        raise ValueError(f"{name} must be a number in {interval}, not {value!r}")
    return float(value)


def count(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number above 0, not {value!r}")
    return min(int(value), 2**63 - 1)


def choice(name: str, value: Any, *choices: Any) -> Any:
    if not (value is None or np.isscalar(value)) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def flag(name: str, value: Any) -> bool:
    return bool(choice(name, value, True, False))


def _is_plain(array: Any, *ranks: int) -> bool:
    """Such an array is spared scikit-learn's conversions, which take longer than a small fit does."""
    return type(array) is np.ndarray and array.dtype.kind in "iuf" and array.ndim in ranks and array.size > 0


def features(estimator: Any, X: Any, *, is_fitting: bool) -> Any:
    """X on a card, or as an array of NumPy's or SciPy's. In a fit the library looks for NaN, on every core.

    Sparse matrices are kept from scikit-learn's conversions, which may sort their arrays or crash on bad indices.
    """
    given = X
    if _memory.card_of(X) is None:
        X = _memory.to_host(X)
        if not sp.issparse(X) and not (is_fitting and _is_plain(X, 2)):
            types = [np.float64, np.float32]
            X = check_array(X, True, dtype=types, ensure_all_finite=not is_fitting, estimator=estimator, input_name="X")
    if len(X.shape) != 2 or 0 in X.shape:
        raise ValueError(f"X must be a 2D array with at least one sample and one feature, not of shape {X.shape}")
    if is_fitting and not hasattr(given, "columns"):
        estimator.n_features_in_ = X.shape[1]
        vars(estimator).pop("feature_names_in_", None)
    else:
        validate_data(estimator, given if hasattr(given, "columns") else X, skip_check_array=True, reset=is_fitting)
    return X


def per_row(name: str, values: Any, rows: int, dtype: Any = np.float64) -> NDArray[Any]:
    """An array with one item, or one row, for each row of X. It may be the caller's own."""
    array = _memory.to_host(values)
    if not (_is_plain(array, 1, 2) and np.isfinite(array).all()):
        array = check_array(array, dtype=dtype, ensure_2d=False, input_name=name)
    if len(array) != rows:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: X {rows}, {name} {len(array)}")
    return np.asarray(array, dtype)


def targets(estimator: Any, y: Any, rows: int, dtype: Any = np.float64, *, many: bool = False) -> NDArray[Any]:
    if y is None:
        raise ValueError(f"{type(estimator).__name__} requires y to be passed, but the target y is None")
    array = per_row("y", y, rows, dtype)
    return array if many or array.ndim == 1 else column_or_1d(array, warn=True)


def classes(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted classes, and each row's place among them."""
    try:
        found = np.unique(y)
    except TypeError as error:
        raise ValueError(f"Unknown label type: the labels cannot be sorted: {error}") from None
    if 2 * len(found) > len(y):
        check_classification_targets(y)
    elif found.dtype.kind not in "biu" and not (found.dtype.kind == "f" and (found == found.round()).all()):
        check_classification_targets(found.repeat(2))  # spares sorting y again
    if len(found) < 2:
        raise ValueError(f"a classifier needs at least 2 classes, but the data have only one class: {found[0]!r}")
    return found, (y == found[1]).astype(np.intp) if len(found) == 2 else np.searchsorted(found, y)


def row_weights(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = per_row(
        "sample_weight", np.full(rows, sample_weight) if np.isscalar(sample_weight) else sample_weight, rows
    )
    if weights.ndim != 1:
        raise ValueError(f"sample_weight must have the shape ({rows},), not {weights.shape}")
    if weights.min() < 0:
        raise ValueError("Negative values in data passed to `sample_weight`")
    if not weights.any():
        raise ValueError("sample_weight must hold at least one weight that is not zero")
    return weights


def class_factors(class_weight: Any, found: NDArray[Any], places: NDArray[np.intp], weights: Floats | None) -> Any:
    """What each class's cost is multiplied by; None for all 1."""
    if isinstance(class_weight, dict):
        factors = compute_class_weight(class_weight, classes=found, y=found)
        return np.array([number("a class's weight", factor, "[0, inf)") for factor in factors])
    if choice("class_weight, unless it is a dict,", class_weight, None, "balanced") is None:
        return None
    totals = np.bincount(places, weights)
    return np.divide(totals.sum() / np.count_nonzero(totals), totals, out=np.ones(len(totals)), where=totals > 0)
