"""The estimators' weights against those of scikit-learn, tightly converged."""

import numpy as np
import pytest
import treadle
from estimator_samples import ESTIMATORS, ROWS, assert_close, assert_same_fit, sample, sample_for
from scipy.special import expit
from sklearn import linear_model, svm
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import ndcg_score
from sklearn.multiclass import OneVsRestClassifier

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning", "ignore::FutureWarning")

TIGHT = {"tol": 1e-11, "max_iter": 200_000}
WEIGHTS = np.random.default_rng(5).integers(0, 4, ROWS).astype(float)
# The estimator, its classes and its parameters.
PAIRS = [
    ("LogisticRegression", 2, {}),
    ("LogisticRegression", 4, {"C": 10}),
    ("LogisticRegression", 3, {"fit_intercept": False, "class_weight": {0: 3, 2: 0.5}}),
    ("LogisticRegression", 3, {"class_weight": "balanced"}),
    ("LogisticRegression", 2, {"C": np.inf, "solver": "newton-cg"}),
    ("LogisticRegression", 2, {"solver": "liblinear", "intercept_scaling": 0.3, "class_weight": "balanced"}),
    ("LogisticRegression", 2, {"solver": "liblinear", "penalty": "l1", "C": 0.3}),
    ("LogisticRegression", 2, {"solver": "saga", "penalty": "elasticnet", "l1_ratio": 0.4}),
    ("LogisticRegression", 3, {"solver": "saga", "penalty": "elasticnet", "l1_ratio": 0.7}),
    ("LinearSVC", 2, {}),
    ("LinearSVC", 3, {"class_weight": {1: 4}, "intercept_scaling": 2}),
    ("LinearSVC", 3, {"loss": "hinge", "C": 0.2}),
    ("LinearSVC", 2, {"penalty": "l1", "C": 0.1, "fit_intercept": False}),
    ("LinearSVR", 0, {"epsilon": 0.2}),
    ("LinearSVR", 0, {"loss": "squared_epsilon_insensitive", "epsilon": 0.5, "C": 3}),
    ("Ridge", 0, {"alpha": 7}),
    ("Ridge", 0, {"alpha": 0}),
    ("Ridge", 0, {"fit_intercept": False}),
    ("Lasso", 0, {"alpha": 0.1}),
    ("ElasticNet", 0, {"alpha": 0.1, "l1_ratio": 0.3}),
]


def theirs(name):
    return getattr(svm if name.startswith("LinearSV") else linear_model, name)


def fit_theirs(estimator, *data):
    with pytest.MonkeyPatch.context() as patch:  # its solvers may not reach TIGHT, and say so
        patch.setattr("warnings.warn", lambda *_, **__: None)
        return estimator.fit(*data)


@pytest.mark.parametrize("weights", [None, (WEIGHTS + 1) / 4], ids=["plain", "weighted"])
@pytest.mark.parametrize(("name", "classes", "parameters"), PAIRS, ids=str)
def test_the_weights_are_those_of_scikit_learn(name, classes, parameters, weights, device):
    X, y = sample(classes)
    ours = getattr(treadle, name)(**parameters, tol=1e-9, device=device).fit(X, y, weights)
    expected = fit_theirs(theirs(name)(**parameters, **TIGHT, random_state=0), X, y, weights)
    assert_same_fit(ours, expected, 5e-4)
    assert np.array_equal(ours.coef_ == 0, expected.coef_ == 0)
    assert ours.device_.startswith(device)
    is_unpenalised = parameters.get("C") == np.inf or parameters.get("alpha") == 0
    assert np.isnan(ours.gap_) if is_unpenalised else 0 <= ours.gap_ <= 1e-9
    if hasattr(expected, "predict_proba"):
        assert_close(ours.predict_proba(X), expected.predict_proba(X), 5e-4)


def test_crammer_and_singers_machine():
    X, y = sample(3)
    expected = fit_theirs(svm.LinearSVC(multi_class="crammer_singer", **TIGHT), X, y)
    assert_same_fit(treadle.LinearSVC(multi_class="crammer_singer", tol=1e-8).fit(X, y), expected, 2e-3)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"penalty": "l1"}, {"l1_ratio": 1}),
        ({"penalty": "l2", "l1_ratio": None}, {}),
        ({"penalty": "elasticnet", "l1_ratio": 0.5}, {"l1_ratio": 0.5}),
        ({"penalty": None}, {"C": np.inf}),
        ({"penalty": "none"}, {"C": np.inf}),
        ({"multi_class": "multinomial"}, {}),
    ],
    ids=str,
)
def test_old_and_new_spellings_give_one_model(old, new):
    X, y = sample(3)
    assert_same_fit(treadle.LogisticRegression(**old).fit(X, y), treadle.LogisticRegression(**new).fit(X, y), 0)


def test_each_class_against_the_rest():
    X, y = sample(3)
    expected = fit_theirs(OneVsRestClassifier(linear_model.LogisticRegression(**TIGHT)), X, y)
    ours = treadle.LogisticRegression(multi_class="ovr", tol=1e-10).fit(X, y)
    assert_close(ours.predict_proba(X), expected.predict_proba(X), 1e-4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("parameters", [{}, {"refit": False}, {"l1_ratios": (0.2, 0.8), "solver": "saga"}], ids=str)
def test_cross_validation_scores_and_chooses_as_scikit_learn_does(classes, parameters):
    X, y = sample(classes)
    parameters = parameters | {"Cs": [0.1, 1, 30], "cv": 3, "scoring": "neg_log_loss"}
    parameters |= {"penalty": "elasticnet"} if "l1_ratios" in parameters else {}
    ours = treadle.LogisticRegressionCV(**parameters, tol=1e-10).fit(X, y)
    expected = fit_theirs(linear_model.LogisticRegressionCV(**parameters, tol=1e-8, max_iter=20_000), X, y)
    assert_close(ours.C_, expected.C_, 1e-12)
    assert_close(ours.scores_[1], expected.scores_[1], 1e-3)
    assert_same_fit(ours, expected, 2e-3)


@pytest.mark.parametrize("name", ["Ridge", "ElasticNet"])
def test_many_targets(name):
    X, y = sample()
    targets = np.column_stack([y, 1e6 - X[:, 0], -y])
    expected = fit_theirs(theirs(name)(0.2, **TIGHT), X, targets)
    assert_same_fit(getattr(treadle, name)(0.2, tol=1e-10).fit(X, targets), expected, 1e-4)


@pytest.mark.parametrize("estimator", [each for each in ESTIMATORS[:-1] if "CV" not in repr(each)], ids=repr)
def test_a_rows_weight_counts_as_its_repeats(estimator):
    X, y = sample_for(estimator)
    estimator = clone(estimator).set_params(tol=1e-9)
    repeated = clone(estimator).fit(X.repeat(WEIGHTS.astype(int), axis=0), y.repeat(WEIGHTS.astype(int)))
    assert_same_fit(estimator.fit(X, y, WEIGHTS), repeated, 5e-4)


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer, load_digits])
@pytest.mark.parametrize(
    "estimator", [treadle.LogisticRegression(), treadle.LinearSVC(), treadle.LinearSVC(loss="hinge")], ids=repr
)
def test_the_defaults_converge_on_unscaled_data(estimator, load):
    X, y = load(return_X_y=True)
    assert 0 <= estimator.fit(X, y).gap_ <= 1e-4
    assert estimator.score(X, y) > 0.9


def test_the_gap_bounds_the_distance_from_the_optimum():
    X, y = sample(2, rows=3000, columns=40)

    def objective(fit):
        return fit.coef_[0] @ fit.coef_[0] / 2 + np.logaddexp(0, (1 - 2 * y) * fit.decision_function(X)).sum()

    least = objective(fit_theirs(linear_model.LogisticRegression(solver="newton-cholesky", **TIGHT), X, y))
    rough = treadle.LogisticRegression(tol=0.05).fit(X, y)
    assert 0 < 1 - least / objective(rough) <= rough.gap_ <= 0.05


def test_stopping_short_warns_and_a_warm_start_goes_on():
    X, y = sample(2)
    estimator = treadle.LogisticRegression(max_iter=1, warm_start=True)
    with pytest.warns(ConvergenceWarning, match="Raise max_iter") as caught:
        first = estimator.fit(X, y).gap_
    assert caught[0].filename == __file__
    with pytest.warns(ConvergenceWarning):
        assert 1e-4 < estimator.fit(X, y).gap_ < first / 2


def logistic(scores, labels):
    return np.logaddexp(0, -labels * scores), -labels * expit(-labels * scores)


@pytest.mark.parametrize("loss", ["logistic", "log(1 + exp(-y*f))", logistic], ids=["name", "formula", "callable"])
def test_a_loss_may_be_a_name_a_formula_or_a_callable(loss):
    X, y = sample(2)
    parameters = {"C": 0.5, "fit_intercept": not callable(loss)}
    expected = fit_theirs(linear_model.LogisticRegression(**parameters, **TIGHT), X, y)
    found = treadle.LinearClassifier(loss, **parameters, tol=1e-7).fit(X, y)
    assert_close(found.decision_function(X), expected.decision_function(X), 1e-2)


def test_what_a_loss_raises_reaches_the_caller():
    def loss(scores, labels):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        treadle.LinearRegressor(loss).fit(*sample())
    with pytest.raises(ValueError, match="a pair of arrays"):
        treadle.LinearRegressor(lambda scores, labels: scores).fit(*sample())


def test_a_quantile_and_a_count():
    X, y = sample()
    assert (treadle.LinearRegressor("quantile:0.9").fit(X, y).predict(X) > y).mean() == pytest.approx(0.9, abs=0.05)
    counts = np.abs(y).round()
    expected = fit_theirs(linear_model.PoissonRegressor(alpha=1 / ROWS, **TIGHT), X, counts)
    assert_close(treadle.LinearRegressor("poisson", tol=1e-12).fit(X, counts).predict(X), expected.predict(X), 1e-3)


def test_the_ranker_is_a_machine_on_the_pairs_within_each_query():
    X, grades = sample(3, rows=60)
    queries = np.array(["a", "b", "c"])[np.arange(60) % 3]
    better, worse = np.nonzero((grades[:, None] > grades) & (queries[:, None] == queries))
    pairs, signs = np.vstack([X[better] - X[worse], X[worse] - X[better]]), np.repeat([1, -1], len(better))
    expected = fit_theirs(svm.LinearSVC(loss="hinge", C=30 / len(pairs), fit_intercept=False, **TIGHT), pairs, signs)
    ranker = treadle.LinearRanker(C=0.5, tol=1e-7).fit(X, grades, queries)
    assert_close(ranker.coef_, expected.coef_[0], 5e-3)
    by_query = [part.reshape(-1, 3).T for part in (2.0**grades - 1, ranker.predict(X))]
    assert ranker.score(X, grades, queries) == pytest.approx(ndcg_score(*by_query))
