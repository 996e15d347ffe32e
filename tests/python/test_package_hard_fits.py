"""The estimators on data that are easy to get wrong: far columns, tiny weights, folds that lack a class."""

import numpy as np
import pytest
import treadle
from estimator_samples import ESTIMATORS, ROWS, assert_close, assert_same_fit, sample, sample_for
from scipy import sparse
from sklearn import linear_model
from sklearn.base import clone
from sklearn.metrics import f1_score, log_loss
from sklearn.model_selection import KFold

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning", "ignore::FutureWarning")

OFFSETS = np.array([1e8, 0, -1e4, 0, 0, 2026, 0, 0, 0])
FREE = [
    treadle.Ridge(alpha=0),
    treadle.Lasso(alpha=0.01),
    treadle.LogisticRegression(),
    treadle.LogisticRegression(C=np.inf),
    treadle.LogisticRegressionCV(Cs=3, cv=3),
    treadle.LinearRegressor("huber", tol=1e-10),
]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
@pytest.mark.parametrize("estimator", FREE, ids=repr)
def test_shifting_columns_changes_only_the_intercept(estimator, form):
    X, y = sample_for(estimator)
    near, far = clone(estimator).fit(X, y), clone(estimator).fit(form(X + OFFSETS), y)
    assert_close(far.coef_, near.coef_, 1e-3)
    predict = "predict_proba" if hasattr(near, "predict_proba") else "predict"
    assert_close(getattr(far, predict)(X + OFFSETS), getattr(near, predict)(X), 1e-3)


def test_a_far_column_may_be_missing_from_a_row():
    X, y = sample()
    X[:, 0] += 500
    X[1, 0] = 0
    assert_same_fit(treadle.Ridge().fit(sparse.csr_array(X), y), linear_model.Ridge().fit(X, y), 1e-6)


def test_a_warm_start_on_far_columns_begins_at_the_last_fit():
    X, y = sample(2)
    model = treadle.LogisticRegression(warm_start=True).fit(X + OFFSETS, y)
    assert model.fit(X + OFFSETS, y).n_iter_ <= 1


def test_a_warm_start_needs_no_intercept():
    X, y = sample()
    model = treadle.Lasso(alpha=0.1, warm_start=True)
    model.coef_ = np.ones(X.shape[1])
    assert_same_fit(model.fit(X, y), treadle.Lasso(alpha=0.1).fit(X, y), 1e-6)


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_no_penalty_is_none_at_any_scale_of_the_row_weights(scale):
    X, y = sample()
    found = treadle.Ridge(alpha=0).fit(X, y, np.full(ROWS, scale))
    assert_same_fit(found, linear_model.LinearRegression().fit(X, y), 1e-7)


def test_the_lassos_dual_gap_bounds_its_distance_from_the_optimum():
    X, y = sample(rows=2000, columns=40)
    X[:, 1:] += X[:, :1]

    def objective(model):
        return np.mean((model.predict(X) - y) ** 2) / 2 + 0.01 * abs(model.coef_).sum()

    rough, fine = (treadle.Lasso(alpha=0.01, tol=tol).fit(X, y, check_input=False) for tol in (0.1, 1e-12))
    assert 0 < objective(rough) - objective(fine) <= rough.dual_gap_
    assert rough.dual_gap_ == pytest.approx(rough.gap_ * objective(rough))


def first_folds_score(X, y, scoring, metric):
    folds = list(KFold(3).split(X))
    search = treadle.LogisticRegressionCV(Cs=[1], cv=folds, scoring=scoring, use_legacy_attributes=False).fit(X, y)
    train, test = folds[0]
    return search.scores_.flat[0], metric(treadle.LogisticRegression().fit(X[train], y[train]), X[test], y[test])


def test_cross_validation_takes_the_second_class_as_positive():
    X, y = sample(2)
    names = np.array(["ham", "spam"])[y]
    found, expected = first_folds_score(X, names, "f1", lambda fit, X, y: f1_score(y, fit.predict(X), pos_label="spam"))
    assert found == pytest.approx(expected)


def test_cross_validation_scores_a_fold_that_lacks_a_class():
    X, y = sample(3)
    y[: ROWS // 3] %= 2
    found, expected = first_folds_score(
        X, y, "neg_log_loss", lambda fit, X, y: -log_loss(y, fit.predict_proba(X), labels=[0, 1, 2])
    )
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_a_refused_fit_leaves_the_last_one_whole(estimator):
    X, y = sample_for(estimator)
    model = clone(estimator).fit(X, y)
    before = model.predict(X)
    with pytest.raises(ValueError, match="X is not valid"):
        model.fit(np.full((ROWS, 2), np.nan), y + 10)
    assert np.array_equal(model.predict(X), before)
