"""A classifier, a regressor and a ranker that take any loss of docs/losses.md, a formula or a callable.

Each minimises l1_ratio |w|_1 + (1 - l1_ratio) w'w / 2 + C * risk, with an intercept that is not penalised.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import linear_model, svm
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from treadle._c.train import METHODS, Task
from treadle._linear import checks
from treadle._linear.base import LinearClassifierBase, LinearModel, LinearRegressorBase, all_or_nothing, free_intercept
from treadle._linear.ndcg import mean_ndcg
from treadle._linear.objective import Floats, Loss, LossCallable, Objective
from treadle._linear.training import training_set, warn_of_stops
from treadle._operand import Operand


class AnyLoss(LinearModel):
    def __init__(
        self,
        loss: str | LossCallable,
        C: float,
        l1_ratio: float,
        fit_intercept: bool,
        solver: str,
        tol: float | None,
        max_iter: int | None,
        warm_start: bool,
        verbose: int,
        device: str,
    ) -> None:
        self.loss = loss
        self.C = C
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.warm_start = warm_start
        self.verbose = verbose
        self.device = device

    def _objective_for(self, task: Task) -> Objective:
        return Objective(
            task,
            Loss.parse(self.loss),
            checks.number("C", self.C, "(0, inf]"),
            checks.number("l1_ratio", self.l1_ratio, "[0, 1]"),
            method=checks.choice("solver", self.solver, *METHODS),
            **free_intercept(self.fit_intercept),
        )

    def _loss_is(self, *names: str) -> bool:
        """A loss that is not valid is left for fit() to refuse."""
        try:
            return Loss.parse(self.loss).name in names
        except ValueError:
            return False

    def _carried_by(self, kind: Any, **parameters: Any) -> Any:
        """scikit-learn lacks most losses, so its estimator has the weights and none of the parameters."""
        return self._copy_into(kind, **kind(**parameters).get_params())

    def _as_regression(self) -> Any:
        if not self._loss_is("poisson"):
            return self._carried_by(linear_model.LinearRegression)
        prepared = linear_model.PoissonRegressor().fit([[0]], [1])  # which gives it its link
        vars(prepared).update(vars(self._carried_by(linear_model.PoissonRegressor)))
        return prepared


def _has_probabilities(classifier: "LinearClassifier") -> bool:
    return classifier._loss_is("logistic", "softmax")


class LinearClassifier(LinearClassifierBase, AnyLoss):
    """`loss` is a name such as "hinge" or "huber-hinge:0.2", a formula of the score f and the label y, which is +1 or
    -1, or a callable that takes arrays of those and returns the losses and their slopes by f. It must be convex in f.

    `solver` names Treadle's method. `tol` is the relative duality gap: by default 1e-4, or 1e-3 with a kink.
    `class_costs` is for "multiclass-hinge": the cost of taking each class (a row) for each (a column).
    """

    def __init__(
        self,
        loss: str | LossCallable = "logistic",
        *,
        C: float = 1.0,
        l1_ratio: float = 0.0,
        fit_intercept: bool = True,
        class_weight: dict[Any, float] | str | None = None,
        class_costs: Any = None,
        solver: str = "auto",
        tol: float | None = None,
        max_iter: int | None = None,
        warm_start: bool = False,
        verbose: int = 0,
        device: str = "auto",
    ) -> None:
        super().__init__(loss, C, l1_ratio, fit_intercept, solver, tol, max_iter, warm_start, verbose, device)
        self.class_weight = class_weight
        self.class_costs = class_costs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not self._loss_is("roc-area", "f-beta")
        return tags

    def _objective(self) -> Objective:
        objective, classes = self._objective_for(Task.CLASSIFICATION), len(self.classes_)
        if classes > 2 and self._loss_is("roc-area", "f-beta"):
            raise ValueError(f"Only binary classification is supported by the loss {objective.loss.name}")
        if self.class_costs is None:
            return objective
        if np.shape(self.class_costs) != (classes, classes):
            raise ValueError(f"class_costs must have the shape {(classes, classes)}, not {np.shape(self.class_costs)}")
        return replace(objective, class_costs=np.asarray(self.class_costs, dtype=np.float64))

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        return self._probabilities(X)

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Floats:
        return self._log_probabilities(X)

    def to_sklearn(self) -> Any:
        if self._loss_is("logistic"):
            return self._carried_by(linear_model.SGDClassifier, loss="log_loss")
        return self._carried_by(linear_model.LogisticRegression if self._loss_is("softmax") else svm.LinearSVC)


class LinearRegressor(LinearRegressorBase, AnyLoss):
    """As LinearClassifier, with a loss such as "huber:2", "quantile:0.9", "poisson" or "log(cosh(f - y))"."""

    def __init__(
        self,
        loss: str | LossCallable = "squared",
        *,
        C: float = 1.0,
        l1_ratio: float = 0.0,
        fit_intercept: bool = True,
        solver: str = "auto",
        tol: float | None = None,
        max_iter: int | None = None,
        warm_start: bool = False,
        verbose: int = 0,
        device: str = "auto",
    ) -> None:
        super().__init__(loss, C, l1_ratio, fit_intercept, solver, tol, max_iter, warm_start, verbose, device)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self._loss_is("poisson")
        return tags

    def _objective(self) -> Objective:
        return self._objective_for(Task.REGRESSION)

    def predict(self, X: Any) -> Floats:
        """The score; under "poisson", the expected count."""
        return np.exp(self._scores(X)) if self._loss_is("poisson") else self._scores(X)

    def to_sklearn(self) -> Any:
        return self._as_regression()


def _query_numbers(qid: Any, rows: int) -> NDArray[np.int64]:
    names = np.zeros(rows) if qid is None else checks.per_row("qid", qid, rows, None)
    if names.ndim != 1:
        raise ValueError(f"qid must have the shape ({rows},), not {names.shape}")
    return np.unique(names, return_inverse=True)[1].astype(np.int64)


class LinearRanker(AnyLoss):
    """Scores rows so as to order those of each query by their grades, y. The parameters are LinearClassifier's.

    "ranking" is a hinge on each pair of rows in a query. Any loss of LinearRegressor's fits the grades themselves.
    """

    def __init__(
        self,
        loss: str | LossCallable = "ranking",
        *,
        C: float = 1.0,
        l1_ratio: float = 0.0,
        fit_intercept: bool = True,
        solver: str = "auto",
        tol: float | None = None,
        max_iter: int | None = None,
        warm_start: bool = False,
        verbose: int = 0,
        device: str = "auto",
    ) -> None:
        super().__init__(loss, C, l1_ratio, fit_intercept, solver, tol, max_iter, warm_start, verbose, device)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _objective(self) -> Objective:
        if not self._loss_is("ranking"):
            return self._objective_for(Task.REGRESSION)
        return replace(self._objective_for(Task.RANKING), bias=-1, frees_bias=False)  # pairs cannot see an intercept

    @all_or_nothing
    def fit(self, X: Any, y: Any, qid: Any = None) -> "LinearRanker":
        """`qid` names each row's query. Without it all rows are one query."""
        objective, effort = self._objective(), self._effort()
        X = checks.features(self, X, is_fitting=True)
        if X.shape[0] == 1:
            raise ValueError("there is nothing to rank in 1 sample")
        y = checks.targets(self, y, X.shape[0])
        queries = _query_numbers(qid, len(y))
        with training_set(Operand(X), y, self.device, has_free_intercept=objective.frees_bias, groups=queries) as rows:
            fit = rows.fit(objective, effort, start=self._start(1))
        self._adopt(fit)
        warn_of_stops([fit], effort)
        return self

    def predict(self, X: Any) -> Floats:
        return self._scores(X)

    def score(self, X: Any, y: Any, qid: Any = None) -> float:
        """The mean NDCG of the queries, as `treadle predict` measures it."""
        scores = self._scores(X)
        return mean_ndcg(checks.targets(self, y, len(scores)), scores, _query_numbers(qid, len(scores)))

    def to_sklearn(self) -> Any:
        return self._carried_by(linear_model.LinearRegression)
