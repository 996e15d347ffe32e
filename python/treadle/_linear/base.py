"""What the estimators share: fitting, scoring rows, model files, and the way back to scikit-learn."""

import copy
import functools
import inspect
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.validation import check_is_fitted

from treadle import _memory, _sparse
from treadle._c import train as c
from treadle._context import borrow_context, path_to_c
from treadle._linear import checks
from treadle._linear.objective import Floats, Objective
from treadle._linear.training import Effort, Fit, TrainingSet, training_set, warn_of_stops
from treadle._linear.weights import Weights, model_of
from treadle._matrix import Matrix
from treadle._operand import Operand

Self = TypeVar("Self", bound="LinearModel")
Classifier = TypeVar("Classifier", bound="LinearClassifierBase")
Regressor = TypeVar("Regressor", bound="LinearRegressorBase")
Method = TypeVar("Method", bound=Callable[..., Any])
_OUR_ATTRIBUTES = ("gap_", "device_")


def all_or_nothing(fit: Method) -> Method:
    """A fit that fails or is interrupted leaves the estimator as it was, not with new classes for its old weights."""

    @functools.wraps(fit)
    def guarded(estimator: Any, *arguments: Any, **options: Any) -> Any:
        before = dict(vars(estimator))
        try:
            return fit(estimator, *arguments, **options)
        except BaseException:
            estimator.__dict__ = before
            raise

    return cast(Method, guarded)


def multiply(X: Any, coef: Floats) -> Floats:
    """X coef', for X as checks.features() gives it. Data on a card are multiplied there."""
    if _memory.card_of(X) is not None:
        scores = np.asarray(Matrix(X) @ coef.T, dtype=np.float64)
        assert_all_finite(scores, input_name="X")
        return scores
    if sp.issparse(X):
        X = _sparse.checked(X)
        if X.dtype.kind not in "biuf":
            raise ValueError(f"X must hold real numbers, not {X.dtype}")
        assert_all_finite(X.data, input_name="X")
    return np.asarray(X @ coef.T)


class LinearModel(BaseEstimator, ABC):  # type: ignore[misc]
    coef_: Any
    intercept_: Any
    n_iter_: Any
    gap_: Any

    @abstractmethod
    def _objective(self) -> Objective:
        """By the parameters, which it checks. A classifier's classes_ has been set."""

    @abstractmethod
    def to_sklearn(self) -> Any:
        """An estimator of scikit-learn's own that predicts the same, and whose pickle does not need Treadle."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def _effort(self) -> Effort:
        return Effort(
            None if self.tol is None else checks.number("tol", self.tol, "[0, inf)"),
            None if self.max_iter is None else checks.count("max_iter", self.max_iter),
            bool(getattr(self, "verbose", False)),
        )

    def _adopt(self, fit: Fit) -> None:
        self.coef_, self.intercept_ = fit.weights.coef[0], fit.weights.intercept[0]
        self.gap_, self.n_iter_, self.device_ = fit.gap, fit.iterations, fit.device

    def _weights(self) -> Weights:
        check_is_fitted(self)
        coef = np.atleast_2d(self.coef_.toarray() if sp.issparse(self.coef_) else self.coef_)
        return Weights(coef, np.broadcast_to(getattr(self, "intercept_", 0.0), len(coef)))

    def _start(self, sets: int) -> Weights | None:
        """The last fit's weights, if they are asked for and have the shape that this one needs."""
        if not checks.flag("warm_start", getattr(self, "warm_start", False)) or not hasattr(self, "coef_"):
            return None
        weights = self._weights()
        return weights if weights.coef.shape == (sets, self.n_features_in_) else None

    def _scores(self, X: Any) -> Floats:
        weights = self._weights()
        scores = multiply(checks.features(self, X, is_fitting=False), weights.coef) + weights.intercept
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def _copy_into(self, kind: Any, **changes: Any) -> Any:
        """An estimator of that class with the fitted attributes, and with those of the parameters that it takes."""
        check_is_fitted(self)
        taken = inspect.signature(kind).parameters
        other = kind(**{name: value for name, value in (self.get_params(False) | changes).items() if name in taken})
        for name, value in vars(self).items():
            if name.endswith("_") and name not in _OUR_ATTRIBUTES:
                setattr(other, name, copy.deepcopy(value))
        return other

    def save_model(self, path: str | os.PathLike[str], *, format: str = "auto") -> None:
        """Writes a file for load_model() and `treadle predict`, in LIBLINEAR's format where that can hold the model.

        `format="liblinear"` insists on it, and warns of what is lost.
        """
        is_forced = checks.choice("format", format, "auto", "liblinear") == "liblinear"
        weights, classes = self._weights(), getattr(self, "classes_", None)
        with borrow_context("cpu") as context, model_of(context, self._objective(), weights, classes) as model:
            context.call(c.model_write_liblinear if is_forced else c.model_write, model, path_to_c(path))


@dataclass(frozen=True)
class Labelled:
    """A classifier's data, checked."""

    X: Any
    y: NDArray[Any]
    rows: TrainingSet
    sample_weights: Floats | None
    row_weights: Floats | None  # with the classes' weights, unless those follow LIBLINEAR's rule
    class_factors: Floats | None  # if they do


class LinearClassifierBase(ClassifierMixin, LinearModel):  # type: ignore[misc]
    classes_: NDArray[Any]

    def _weighs_as_liblinear(self) -> bool:
        return False

    @contextmanager
    def _take_data(self, X: Any, y: Any, sample_weight: Any) -> Iterator[Labelled]:
        X = checks.features(self, X, is_fitting=True)
        y = checks.targets(self, y, X.shape[0], None)
        self.classes_, places = checks.classes(y)
        weights = given = checks.row_weights(sample_weight, len(y))
        factors = checks.class_factors(self.class_weight, self.classes_, places, given)
        if factors is not None and not self._weighs_as_liblinear():
            weights, factors = factors[places] * (1 if given is None else given), None
        is_free = checks.flag("fit_intercept", self.fit_intercept) and not self._weighs_as_liblinear()
        with training_set(
            Operand(X), places, self.device, has_free_intercept=is_free, class_count=len(self.classes_)
        ) as rows:
            yield Labelled(X, y, rows, given, weights, factors)

    def _adopt(self, fit: Fit) -> None:
        super()._adopt(fit)
        self.coef_, self.intercept_ = fit.weights.coef, fit.weights.intercept

    @all_or_nothing
    def fit(self: Classifier, X: Any, y: Any, sample_weight: Any = None) -> Classifier:
        """X is an array, a sparse matrix or a data frame on the host, or CuPy's or PyTorch's on a card."""
        effort = self._effort()
        with self._take_data(X, y, sample_weight) as data:
            objective = replace(self._objective(), class_factors=data.class_factors)
            start = self._start(1 if len(self.classes_) == 2 else len(self.classes_))
            fit = data.rows.fit(objective, effort, data.row_weights, start)
        self._adopt(fit)
        warn_of_stops([fit], effort)
        return self

    def decision_function(self, X: Any) -> Floats:
        """A score for each class; of two classes, one score, which is above 0 for the second."""
        return self._scores(X)

    def predict(self, X: Any) -> NDArray[Any]:
        scores = self._scores(X)
        return self.classes_.take(scores > 0 if scores.ndim == 1 else scores.argmax(axis=1))

    def _probabilities(self, X: Any) -> Floats:
        scores = self._scores(X)
        if scores.ndim == 1:
            return np.asarray(expit(np.stack([-scores, scores], axis=1)))
        against_rest = self._objective().loss.name == "logistic"
        return np.asarray(softmax(-np.logaddexp(0, -scores) if against_rest else scores, axis=1))

    def _log_probabilities(self, X: Any) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self._probabilities(X))

    def sparsify(self: Self) -> Self:
        """Stores coef_ as a sparse matrix."""
        self.coef_ = sp.csr_matrix(self._weights().coef)
        return self

    def densify(self: Self) -> Self:
        self.coef_ = self._weights().coef
        return self


class LinearRegressorBase(RegressorMixin, LinearModel):  # type: ignore[misc]
    @all_or_nothing
    def fit(self: Regressor, X: Any, y: Any, sample_weight: Any = None) -> Regressor:
        """X is an array, a sparse matrix or a data frame on the host, or CuPy's or PyTorch's on a card."""
        objective, effort = self._objective(), self._effort()
        X = checks.features(self, X, is_fitting=True)
        y = checks.targets(self, y, X.shape[0])
        weights = checks.row_weights(sample_weight, len(y))
        with training_set(Operand(X), y, self.device, has_free_intercept=objective.frees_bias) as rows:
            fit = rows.fit(objective, effort, weights, self._start(1))
        self._adopt(fit)
        warn_of_stops([fit], effort)
        return self

    def predict(self, X: Any) -> Floats:
        return self._scores(X)


def free_intercept(fit_intercept: Any) -> dict[str, Any]:
    """The members of an Objective whose intercept is not penalised."""
    return {"bias": 1.0, "frees_bias": True} if checks.flag("fit_intercept", fit_intercept) else {}


def penalised_intercept(fit_intercept: Any, intercept_scaling: Any) -> dict[str, Any]:
    """Likewise for LIBLINEAR's, which is the weight of a constant feature."""
    if not checks.flag("fit_intercept", fit_intercept):
        return {}
    return {"bias": checks.number("intercept_scaling", intercept_scaling, "(0, inf)")}
