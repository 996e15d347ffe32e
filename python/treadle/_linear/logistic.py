"""Logistic regression, by the parameters of every version of scikit-learn."""

import inspect
from typing import Any

import numpy as np
from sklearn import linear_model

from treadle._c.train import Task
from treadle._linear import checks
from treadle._linear.base import LinearClassifierBase, free_intercept, penalised_intercept
from treadle._linear.objective import Floats, Loss, Objective
from treadle._linear.training import Fit

SOLVERS = ("lbfgs", "liblinear", "newton-cg", "newton-cholesky", "sag", "saga")
RATIO_OF_PENALTY = {"l2": 0.0, "l1": 1.0}
NO_PENALTY = (None, "none")


def sklearn_wants_penalty() -> bool:
    """Before version 1.8, l1_ratio alone does not choose it."""
    parameter = inspect.signature(linear_model.LogisticRegression).parameters.get("penalty")
    return parameter is not None and parameter.default != "deprecated"


class LogisticBase(LinearClassifierBase):
    def _weighs_as_liblinear(self) -> bool:
        return bool(checks.choice("solver", self.solver, *SOLVERS) == "liblinear")

    def _loss(self) -> Loss:
        scheme = checks.choice("multi_class", self.multi_class, "deprecated", "auto", "ovr", "multinomial")
        is_joint = len(self.classes_) > 2 and scheme != "ovr" and self.solver != "liblinear"
        return Loss("softmax" if is_joint or scheme == "multinomial" else "logistic")

    def _penalty(self) -> Any:
        return checks.choice("penalty", self.penalty, "deprecated", "elasticnet", *RATIO_OF_PENALTY, *NO_PENALTY)

    def _objective_at(self, cost: float, l1_ratio: float) -> Objective:
        if self._weighs_as_liblinear():
            intercept = penalised_intercept(self.fit_intercept, self.intercept_scaling)
        else:
            intercept = free_intercept(self.fit_intercept)
        return Objective(Task.CLASSIFICATION, self._loss(), cost, l1_ratio, **intercept)

    def predict_proba(self, X: Any) -> Floats:
        return self._probabilities(X)

    def predict_log_proba(self, X: Any) -> Floats:
        return self._log_probabilities(X)

    def _as_logistic_regression(self, kind: Any, **changes: Any) -> Any:
        """In scikit-learn, only SGDClassifier still gives probabilities of each class against the rest."""
        self._weights()
        if len(self.classes_) > 2 and not self._loss().ties_classes:
            return self._copy_into(linear_model.SGDClassifier, loss="log_loss", penalty="l2", l1_ratio=0.15)
        ratio = self._objective().l1_ratio
        penalty = "elasticnet" if 0 < ratio < 1 else "l1" if ratio else "l2"
        penalty = penalty if sklearn_wants_penalty() else "deprecated"
        solver = "saga" if ratio and self.solver != "liblinear" else self.solver
        return self._copy_into(kind, penalty=penalty, solver=solver, multi_class="deprecated", **changes)


class LogisticRegression(LogisticBase):
    """scikit-learn's LogisticRegression, solved until the relative duality gap, `gap_`, is at most `tol`.

    `solver` chooses only the objective: "liblinear" penalises the intercept and fits each class against the rest.
    `device` is "auto", "cpu", "gpu" or "gpu:N". `dual`, `random_state` and `n_jobs` have no effect.
    """

    def __init__(
        self,
        penalty: str | None = "deprecated",
        *,
        C: float = 1.0,
        l1_ratio: float | None = 0.0,
        dual: bool = False,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: dict[Any, float] | str | None = None,
        random_state: Any = None,
        solver: str = "lbfgs",
        max_iter: int = 100,
        multi_class: str = "deprecated",
        verbose: int = 0,
        warm_start: bool = False,
        n_jobs: int | None = None,
        device: str = "auto",
    ) -> None:
        self.penalty = penalty
        self.C = C
        self.l1_ratio = l1_ratio
        self.dual = dual
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.random_state = random_state
        self.solver = solver
        self.max_iter = max_iter
        self.multi_class = multi_class
        self.verbose = verbose
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.device = device

    def _objective(self) -> Objective:
        penalty = self._penalty()
        if penalty in NO_PENALTY:
            return self._objective_at(np.inf, 0)
        is_unset = self.l1_ratio is None and penalty != "elasticnet"
        ratio = 0 if is_unset else checks.number("l1_ratio", self.l1_ratio, "[0, 1]")
        return self._objective_at(checks.number("C", self.C, "(0, inf]"), RATIO_OF_PENALTY.get(penalty, ratio))

    def _adopt(self, fit: Fit) -> None:
        super()._adopt(fit)
        self.n_iter_ = np.array([fit.iterations], dtype=np.int32)

    def to_sklearn(self) -> Any:
        self._weights()
        objective = self._objective()
        is_unset = sklearn_wants_penalty() and not 0 < objective.l1_ratio < 1
        ratio = None if is_unset else objective.l1_ratio
        return self._as_logistic_regression(linear_model.LogisticRegression, C=objective.cost, l1_ratio=ratio)
