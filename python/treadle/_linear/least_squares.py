"""Ridge, the lasso and the elastic net. Each column of y is a fit of its own, and the intercept is not penalised."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

import numpy as np
import scipy.sparse as sp
from sklearn import linear_model
from sklearn.utils import Tags, metadata_routing

from treadle._c.train import Task
from treadle._linear import checks
from treadle._linear.base import LinearRegressorBase, all_or_nothing, free_intercept
from treadle._linear.objective import Floats, Loss, Objective
from treadle._linear.training import Effort, Fit, training_set, warn_of_stops
from treadle._linear.weights import Weights
from treadle._operand import Operand

Self = TypeVar("Self", bound="LeastSquares")
Net = TypeVar("Net", bound="ElasticNet")
RIDGE_SOLVERS = ("auto", "svd", "cholesky", "lsqr", "sparse_cg", "sag", "saga", "lbfgs")
DIRECT_GAP = 1e-14  # where scikit-learn would factorise, and so be exact


class LeastSquares(LinearRegressorBase):
    @abstractmethod
    def _penalties(self, targets: int, total_weight: float) -> list[float]:
        """For each target, what multiplies the penalty beside half the sum of squared errors."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _objective(self) -> Objective:
        if checks.flag("positive", self.positive):
            raise ValueError("positive=True is not supported: Treadle does not constrain weights")
        ratio = checks.number("l1_ratio", getattr(self, "l1_ratio", 0), "[0, 1]")
        return Objective(Task.REGRESSION, Loss("squared"), l1_ratio=ratio, **free_intercept(self.fit_intercept))

    def _effort_on(self, X: Any) -> Effort:
        return self._effort()

    def _fit_target(
        self, X: Operand, y: Floats, weights: Floats | None, penalty: float, effort: Effort, start: Weights | None
    ) -> Fit:
        """The intercept takes the mean of y, so that a large one costs no digits."""
        objective = replace(self._objective(), cost=0.5 / penalty if penalty else np.inf)
        mean = np.average(y, weights=weights) if self.fit_intercept else 0.0
        with training_set(X, y - mean, self.device, has_free_intercept=objective.frees_bias) as rows:
            fit = rows.fit(objective, effort, weights, start and replace(start, intercept=start.intercept - mean))
        return replace(fit, weights=Weights(fit.weights.coef, fit.weights.intercept + mean))

    @all_or_nothing
    def fit(self: Self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """X is an array, a sparse matrix or a data frame on the host, or CuPy's or PyTorch's on a card."""
        X = checks.features(self, X, is_fitting=True)
        y = checks.targets(self, y, X.shape[0], many=True)
        weights = checks.row_weights(sample_weight, len(y))
        targets, operand, effort = y.reshape(len(y), -1).T, Operand(X), self._effort_on(X)
        penalties = self._penalties(len(targets), len(y) if weights is None else weights.sum())
        last = self._start(len(targets))
        starts = [last and Weights(last.coef[[k]], last.intercept[[k]]) for k in range(len(targets))]
        fits = [
            self._fit_target(operand, target, weights, penalty, effort, start)
            for target, penalty, start in zip(targets, penalties, starts, strict=True)
        ]
        self._adopt_all(fits, is_flat=y.ndim == 1)
        warn_of_stops(fits, effort)
        return self

    def _adopt_all(self, fits: list[Fit], *, is_flat: bool) -> None:
        self._adopt(fits[0])
        if len(fits) > 1:
            self.coef_ = np.vstack([fit.weights.coef for fit in fits])
            self.gap_, self.n_iter_ = np.array([fit.gap for fit in fits]), [fit.iterations for fit in fits]
        if self.fit_intercept and not is_flat:
            self.intercept_ = np.concatenate([fit.weights.intercept for fit in fits])


class Ridge(LeastSquares):
    """scikit-learn's Ridge. It seeks a relative duality gap, `gap_`, of the square of `tol`, and warns above `tol`.

    Where scikit-learn's `solver` would be exact, it goes on to nearly the precision of doubles.
    `device` is "auto", "cpu", "gpu" or "gpu:N". `copy_X` and `random_state` have no effect.
    """

    def __init__(
        self,
        alpha: Any = 1.0,
        *,
        fit_intercept: bool = True,
        copy_X: bool = True,
        max_iter: int | None = None,
        tol: float = 1e-4,
        solver: str = "auto",
        positive: bool = False,
        random_state: Any = None,
        device: str = "auto",
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.copy_X = copy_X
        self.max_iter = max_iter
        self.tol = tol
        self.solver = solver
        self.positive = positive
        self.random_state = random_state
        self.device = device

    def _penalties(self, targets: int, total_weight: float) -> list[float]:
        alphas = [checks.number("alpha", alpha, "[0, inf)") for alpha in np.ravel(self.alpha).tolist()]
        if len(alphas) not in (1, targets):
            raise ValueError(f"alpha has {len(alphas)} values, but y has {targets} targets")
        return alphas * (targets // len(alphas))

    def _effort_on(self, X: Any) -> Effort:
        solver = checks.choice("solver", self.solver, *RIDGE_SOLVERS)
        is_direct = solver in ("svd", "cholesky") or (solver == "auto" and not sp.issparse(X))
        return replace(self._effort(), aim=DIRECT_GAP if is_direct else checks.number("tol", self.tol, "[0, inf)") ** 2)

    def _adopt_all(self, fits: list[Fit], *, is_flat: bool) -> None:
        super()._adopt_all(fits, is_flat=is_flat)
        self.n_iter_ = np.array([fit.iterations for fit in fits], dtype=np.int32)

    def to_sklearn(self) -> Any:
        return self._copy_into(linear_model.Ridge)


class ElasticNet(LeastSquares):
    """scikit-learn's ElasticNet, solved until the relative duality gap, `gap_`, is at most `tol`.

    `device` is "auto", "cpu", "gpu" or "gpu:N". `precompute`, `copy_X`, `random_state` and `selection` have no effect.
    """

    __metadata_request__fit: ClassVar = {"check_input": metadata_routing.UNUSED}

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        l1_ratio: float = 0.5,
        fit_intercept: bool = True,
        precompute: Any = False,
        max_iter: int = 1000,
        copy_X: bool = True,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: Any = None,
        selection: str = "cyclic",
        device: str = "auto",
    ) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.precompute = precompute
        self.max_iter = max_iter
        self.copy_X = copy_X
        self.tol = tol
        self.warm_start = warm_start
        self.positive = positive
        self.random_state = random_state
        self.selection = selection
        self.device = device

    def _penalties(self, targets: int, total_weight: float) -> list[float]:
        return [checks.number("alpha", self.alpha, "[0, inf)") * total_weight] * targets

    def fit(self: Net, X: Any, y: Any, sample_weight: Any = None, check_input: bool = True) -> Net:
        """X is as for Ridge. It is checked whatever `check_input` says."""
        return super().fit(X, y, sample_weight)

    def _adopt_all(self, fits: list[Fit], *, is_flat: bool) -> None:
        super()._adopt_all(fits, is_flat=is_flat)
        gaps = np.array([self.alpha * fit.objective * fit.gap for fit in fits])  # on scikit-learn's scale
        self.dual_gap_ = gaps if len(fits) > 1 else gaps[0]

    @property
    def sparse_coef_(self) -> Any:
        return sp.csr_matrix(self._weights().coef)

    def to_sklearn(self) -> Any:
        return self._copy_into(linear_model.ElasticNet)


class Lasso(ElasticNet):
    """scikit-learn's Lasso: the ElasticNet whose penalty is all L1."""

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        precompute: Any = False,
        copy_X: bool = True,
        max_iter: int = 1000,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: Any = None,
        selection: str = "cyclic",
        device: str = "auto",
    ) -> None:
        super().__init__(
            alpha,
            l1_ratio=1.0,
            fit_intercept=fit_intercept,
            precompute=precompute,
            max_iter=max_iter,
            copy_X=copy_X,
            tol=tol,
            warm_start=warm_start,
            positive=positive,
            random_state=random_state,
            selection=selection,
            device=device,
        )

    def to_sklearn(self) -> Any:
        return self._copy_into(linear_model.Lasso)
