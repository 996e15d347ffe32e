"""Linear support vector machines. As in scikit-learn, the intercept is penalised like any other weight."""

from typing import Any

from sklearn import svm

from treadle._c.train import Task
from treadle._linear import checks
from treadle._linear.base import LinearClassifierBase, LinearRegressorBase, penalised_intercept
from treadle._linear.objective import Loss, Objective
from treadle._linear.training import Fit

# "l1" and "l2" are scikit-learn's first spellings.
_HINGES = {"hinge": "hinge", "squared_hinge": "squared_hinge", "l1": "hinge", "l2": "squared_hinge"}
_TUBES = {name: name for name in ("epsilon_insensitive", "squared_epsilon_insensitive")}
_TUBES |= {"l1": "epsilon_insensitive", "l2": "squared_epsilon_insensitive"}


class LinearSVC(LinearClassifierBase):
    """scikit-learn's LinearSVC, solved until the relative duality gap, `gap_`, is at most `tol`.

    `device` is "auto", "cpu", "gpu" or "gpu:N". `dual` and `random_state` have no effect.
    """

    def __init__(
        self,
        penalty: str = "l2",
        loss: str = "squared_hinge",
        *,
        dual: bool | str = "auto",
        tol: float = 1e-4,
        C: float = 1.0,
        multi_class: str = "ovr",
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: dict[Any, float] | str | None = None,
        verbose: int = 0,
        random_state: Any = None,
        max_iter: int = 1000,
        device: str = "auto",
    ) -> None:
        self.penalty = penalty
        self.loss = loss
        self.dual = dual
        self.tol = tol
        self.C = C
        self.multi_class = multi_class
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.verbose = verbose
        self.random_state = random_state
        self.max_iter = max_iter
        self.device = device

    def _weighs_as_liblinear(self) -> bool:
        return True

    def _objective(self) -> Objective:
        loss = _HINGES[checks.choice("loss", self.loss, *_HINGES)]
        ratio = float(checks.choice("penalty", self.penalty, "l1", "l2") == "l1")
        if checks.choice("multi_class", self.multi_class, "ovr", "crammer_singer") == "crammer_singer":
            loss, ratio = "multiclass-hinge", 0
        intercept = penalised_intercept(self.fit_intercept, self.intercept_scaling)
        cost = checks.number("C", self.C, "(0, inf)")
        return Objective(Task.CLASSIFICATION, Loss.parse(loss), cost, ratio, **intercept)

    def _adopt(self, fit: Fit) -> None:
        super()._adopt(fit)
        if not self.fit_intercept:
            self.intercept_ = 0.0

    def to_sklearn(self) -> Any:
        return self._copy_into(svm.LinearSVC, loss=_HINGES[self.loss])


class LinearSVR(LinearRegressorBase):
    """scikit-learn's LinearSVR, with `tol`, `gap_` and `device` as in LinearSVC."""

    def __init__(
        self,
        *,
        epsilon: float = 0.0,
        tol: float = 1e-4,
        C: float = 1.0,
        loss: str = "epsilon_insensitive",
        fit_intercept: bool = True,
        intercept_scaling: float = 1.0,
        dual: bool | str = "auto",
        verbose: int = 0,
        random_state: Any = None,
        max_iter: int = 1000,
        device: str = "auto",
    ) -> None:
        self.epsilon = epsilon
        self.tol = tol
        self.C = C
        self.loss = loss
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.dual = dual
        self.verbose = verbose
        self.random_state = random_state
        self.max_iter = max_iter
        self.device = device

    def _objective(self) -> Objective:
        name = _TUBES[checks.choice("loss", self.loss, *_TUBES)].replace("_", "-")
        loss = Loss(name, checks.number("epsilon", self.epsilon, "[0, inf)"))
        intercept = penalised_intercept(self.fit_intercept, self.intercept_scaling)
        return Objective(Task.REGRESSION, loss, checks.number("C", self.C, "(0, inf)"), **intercept)

    def _adopt(self, fit: Fit) -> None:
        super()._adopt(fit)
        self.intercept_ = fit.weights.intercept if self.fit_intercept else 0.0

    def to_sklearn(self) -> Any:
        return self._copy_into(svm.LinearSVR, loss=_TUBES[self.loss])
