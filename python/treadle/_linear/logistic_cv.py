"""Logistic regression that chooses its penalty by cross-validation.

Every fold trains on the same rows, with weights of 0 for those that it leaves out, so the data are never split.
"""

import copy
import inspect
import sys
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn import linear_model
from sklearn.metrics import get_scorer
from sklearn.model_selection import check_cv

from treadle import _memory, _sparse
from treadle._linear import checks
from treadle._linear.base import Labelled, all_or_nothing
from treadle._linear.logistic import NO_PENALTY, RATIO_OF_PENALTY, LogisticBase, LogisticRegression
from treadle._linear.objective import Floats, Objective
from treadle._linear.training import Fit, warn_of_stops
from treadle._linear.weights import Weights

UNSET = "warn"  # scikit-learn's word for a default that is about to change


def _is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value == UNSET)


def _rows_of(X: Any, rows: NDArray[np.intp]) -> Any:
    if _memory.is_tensor(X):
        places = sys.modules["torch"].as_tensor(rows, device=X.device)
        return (X if _memory.sparse_parts(X) is None else X.to_sparse_coo()).index_select(0, places)
    if sp.issparse(X):
        return _sparse.checked(X).tocsr()[rows]
    return (X.tocsr() if _memory.is_cupy_sparse(X) else X)[rows]


def _told_of_classes(scorer: Any, classes: NDArray[Any]) -> Any:
    """A fold may lack a class, and the positive one need not be 1. scikit-learn has no public way to tell a scorer."""
    metric = getattr(scorer, "_score_func", None)
    if metric is None or "labels" not in (parameters := inspect.signature(metric).parameters):
        return scorer
    positive = {"pos_label": classes[1]} if len(classes) == 2 and "pos_label" in parameters else {}
    told = copy.copy(scorer)
    told._kwargs = {"labels": classes, **positive, **scorer._kwargs}
    return told


def _mean(fits: list[Fit]) -> Weights:
    weights = [fit.weights for fit in fits]
    return Weights(np.mean([each.coef for each in weights], 0), np.mean([each.intercept for each in weights], 0))


class LogisticRegressionCV(LogisticBase):
    """scikit-learn's LogisticRegressionCV, with the parameters of LogisticRegression. `gap_` is that of the refit."""

    def __init__(
        self,
        *,
        Cs: Any = 10,
        l1_ratios: Any = UNSET,
        fit_intercept: bool = True,
        cv: Any = None,
        dual: bool = False,
        penalty: str = "deprecated",
        scoring: Any = UNSET,
        solver: str = "lbfgs",
        tol: float = 1e-4,
        max_iter: int = 100,
        class_weight: dict[Any, float] | str | None = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        refit: bool = True,
        intercept_scaling: float = 1.0,
        multi_class: str = "deprecated",
        random_state: Any = None,
        use_legacy_attributes: bool | str = UNSET,
        device: str = "auto",
    ) -> None:
        self.Cs = Cs
        self.l1_ratios = l1_ratios
        self.fit_intercept = fit_intercept
        self.cv = cv
        self.dual = dual
        self.penalty = penalty
        self.scoring = scoring
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.refit = refit
        self.intercept_scaling = intercept_scaling
        self.multi_class = multi_class
        self.random_state = random_state
        self.use_legacy_attributes = use_legacy_attributes
        self.device = device

    def _objective(self) -> Objective:
        return self._objective_at(float(np.ravel(self.C_)[0]), float(np.ravel(self.l1_ratio_)[0] or 0))

    def _costs(self) -> Floats:
        if isinstance(self.Cs, Integral):
            return np.logspace(-4, 4, checks.count("Cs", self.Cs))
        if np.ndim(self.Cs) != 1 or len(self.Cs) == 0:
            raise ValueError(f"Cs must be a count or a list of costs, not {self.Cs!r}")
        return np.array([checks.number("each of Cs", cost, "(0, inf]") for cost in self.Cs])

    def _ratios(self) -> Floats:
        penalty = self._penalty()
        if penalty in NO_PENALTY:
            raise ValueError("penalty must not be None: for no penalty, put infinity among Cs")
        if penalty in RATIO_OF_PENALTY or (penalty == "deprecated" and _is_unset(self.l1_ratios)):
            return np.array([RATIO_OF_PENALTY.get(penalty, 0.0)])
        if np.ndim(self.l1_ratios) != 1 or len(self.l1_ratios) == 0:
            raise ValueError(f"l1_ratios must be a list of numbers from 0 to 1, not {self.l1_ratios!r}")
        return np.array([checks.number("each of l1_ratios", ratio, "[0, 1]") for ratio in self.l1_ratios])

    def _scorer(self) -> Any:
        return get_scorer("accuracy" if _is_unset(self.scoring) else self.scoring)

    def _fit_at(self, data: Labelled, cost: float, ratio: float, weights: Floats | None, start: Weights | None) -> Fit:
        objective = replace(self._objective_at(cost, ratio), class_factors=data.class_factors)
        return data.rows.fit(objective, self._effort(), weights, start)

    def _walk_fold(self, data: Labelled, train: Any, test: Any) -> list[tuple[Fit, float]]:
        """Fits and scores each ratio at each cost. A fit starts from the one before it."""
        train, test = (np.arange(len(data.y))[part] for part in (train, test))
        weights: Floats = np.bincount(train, minlength=len(data.y)).astype(np.float64)
        weights *= 1 if data.row_weights is None else data.row_weights
        held_out, scorer = (_rows_of(data.X, test), data.y[test]), _told_of_classes(self._scorer(), self.classes_)
        weighing = {} if data.sample_weights is None else {"sample_weight": data.sample_weights[test]}
        candidate = LogisticRegression(solver=self.solver, multi_class=self.multi_class)
        candidate.classes_, candidate.n_features_in_ = self.classes_, self.n_features_in_
        steps: list[tuple[Fit, float]] = []
        for ratio in self._ratios():
            start = None
            for cost in self.Cs_:
                fit = self._fit_at(data, cost, ratio, weights, start)
                candidate.set_params(C=cost, l1_ratio=ratio)._adopt(fit)
                steps.append((fit, scorer(candidate, *held_out, **weighing)))
                start = fit.weights
        return steps

    def _choose(self, data: Labelled, fits: NDArray[Any], scores: Floats) -> tuple[Fit, float, float]:
        """Both arrays are by fold, ratio and cost. Of equal scores, that of the earlier cost wins."""
        if self.refit:
            cost, ratio = np.unravel_index(scores.sum(axis=0).T.argmax(), scores.shape[:0:-1])
            chosen = float(self.Cs_[cost]), float(self._ratios()[ratio])
            return self._fit_at(data, *chosen, data.row_weights, _mean(list(fits[:, ratio, cost]))), *chosen
        costs, ratios = np.unravel_index([fold.T.argmax() for fold in scores], scores.shape[:0:-1])
        best = list(fits[np.arange(len(fits)), ratios, costs])
        mean = replace(best[0], weights=_mean(best), gap=np.nan, stopped_short=False)
        return mean, self.Cs_[costs].mean(), self._ratios()[ratios].mean()

    def _record(self, fits: NDArray[Any], scores: Floats, cost: float, ratio: float) -> None:
        """Lays the paths out as scikit-learn does: by fold, ratio and cost, or in its older way."""
        columns = self.n_features_in_ + bool(self.fit_intercept)
        paths = np.array([np.column_stack([fit.weights.coef, fit.weights.intercept])[:, :columns] for fit in fits.flat])
        paths = paths.reshape(*fits.shape, -1, columns)
        iterations = np.array([fit.iterations for fit in fits.flat], dtype=np.int32).reshape(fits.shape)
        has_ratios = not _is_unset(self.l1_ratios)
        self.l1_ratios_ = self._ratios() if has_ratios else np.array([None])
        if not checks.choice("use_legacy_attributes", self.use_legacy_attributes, UNSET, True, False):
            self.C_: Any = float(cost)
            self.l1_ratio_: Any = float(ratio)
            self.coefs_paths_: Any = paths
            self.scores_: Any = scores
            self.n_iter_ = iterations
            return

        def by_cost(array: NDArray[Any]) -> NDArray[Any]:
            return array.swapaxes(1, 2) if has_ratios else array[:, 0]

        scored = self.classes_[-len(self.coef_) :]
        self.C_ = np.full(len(scored), cost)
        self.l1_ratio_ = np.full(len(scored), ratio if has_ratios or ratio else None)
        self.coefs_paths_ = {label: by_cost(paths[:, :, :, k]) for k, label in enumerate(scored)}
        self.scores_ = {label: by_cost(scores) for label in scored}
        self.n_iter_ = by_cost(iterations)[np.newaxis]

    @all_or_nothing
    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> "LogisticRegressionCV":
        """`groups` is for a splitter that needs them."""
        self.Cs_ = self._costs()
        checks.flag("refit", self.refit)
        with self._take_data(X, y, sample_weight) as data:
            folds = check_cv(self.cv, data.y, classifier=True).split(np.empty((len(data.y), 0)), data.y, groups)
            steps = [step for train, test in folds for step in self._walk_fold(data, train, test)]
            if not steps:
                raise ValueError("cv gave no folds")
            shape = -1, len(self._ratios()), len(self.Cs_)
            fits, scores = (np.reshape(part, shape) for part in zip(*steps, strict=True))
            fit, cost, ratio = self._choose(data, fits, scores)
        self._adopt(fit)
        self._record(fits, scores, cost, ratio)
        warn_of_stops([*fits.flat, fit], self._effort())
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """By `scoring`."""
        weighing = {} if sample_weight is None else {"sample_weight": _memory.to_host(sample_weight)}
        return float(self._scorer()(self, X, _memory.to_host(y), **weighing))

    def to_sklearn(self) -> Any:
        self._weights()
        ratios = None if _is_unset(self.l1_ratios) and not self._ratios().any() else tuple(self._ratios())
        scoring = None if _is_unset(self.scoring) else self.scoring
        return self._as_logistic_regression(linear_model.LogisticRegressionCV, l1_ratios=ratios, scoring=scoring)
