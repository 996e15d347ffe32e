"""Fitted estimators as pickles, as model files and as scikit-learn's own."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import treadle as package
from estimator_samples import ESTIMATORS, assert_close, sample, sample_for
from sklearn.base import clone
from sklearn.datasets import dump_svmlight_file
from sklearn.exceptions import NotFittedError

VARIANTS = [
    *ESTIMATORS,
    package.LogisticRegression(solver="liblinear", l1_ratio=1, intercept_scaling=3),
    package.LogisticRegression(multi_class="multinomial", l1_ratio=0.5),
    package.LinearSVC(multi_class="crammer_singer"),
    package.LinearSVC(loss="hinge", fit_intercept=False),
    package.LinearClassifier("huber-hinge:0.2"),
    package.LinearClassifier("softmax"),
    package.LinearClassifier("log(1 + exp(-2*y*f))"),
    package.LinearRegressor("poisson"),
    package.LinearRegressor("quantile:0.8"),
]


@pytest.fixture(params=[(each, classes) for each in VARIANTS for classes in (2, 3)], ids=str)
def fitted(request):
    estimator, classes = request.param
    X, y = sample(classes)
    return clone(estimator).fit(X, 2 * y + 1), X


def assert_predicts_the_same(found, expected, X):
    for method in ("predict", "decision_function", "predict_proba"):
        if hasattr(expected, method):
            assert_close(getattr(found, method)(X), getattr(expected, method)(X), 1e-12)


def test_a_pickle_names_only_public_places(fitted):
    estimator, X = fitted
    stored = pickle.dumps(estimator)
    assert b"treadle._" not in stored
    assert_predicts_the_same(pickle.loads(stored), estimator, X)


def test_scikit_learns_twin_needs_no_treadle(fitted):
    estimator, X = fitted
    stored = pickle.dumps(estimator.to_sklearn())
    assert b"treadle" not in stored
    assert_predicts_the_same(pickle.loads(stored), estimator, X)


def test_a_model_file_predicts_the_same_here_and_in_the_command(fitted, treadle):
    estimator, X = fitted
    estimator.save_model(Path("model"))
    assert_predicts_the_same(package.load_model("model"), estimator, X)
    dump_svmlight_file(X, np.ones(len(X)), "rows", zero_based=False)
    treadle("predict", "rows", "model", "predictions")
    assert_close(np.loadtxt("predictions"), estimator.predict(X), 1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_models_pass_to_and_from_liblinear(classes, liblinear_train, liblinear_predict):
    X, y = sample(classes)
    dump_svmlight_file(X, y, "rows", zero_based=False)
    ours = package.LinearSVC().fit(X, y)
    ours.save_model("ours")
    liblinear_train("-s", 0, "-B", 2, "rows", "theirs")
    for name, estimator in (("ours", ours), ("theirs", package.load_model("theirs"))):
        liblinear_predict("rows", name, "predictions")
        np.testing.assert_array_equal(np.loadtxt("predictions"), estimator.predict(X))


def test_text_labels_survive_a_file():
    X, y = sample(3)
    estimator = package.LogisticRegression().fit(X, np.array(['say "no"', "=1+1", "é\n2"])[y])
    estimator.save_model("model")
    assert list(package.load_model("model").predict(X)) == list(estimator.predict(X))


def test_a_model_of_a_table_names_its_features(treadle):
    X, y = sample(2, columns=2)
    frame = pd.DataFrame({"kind": np.array(["no", "yes"])[y], "a": X[:, 0], "b": X[:, 1]})
    frame.to_csv("table.csv", index=False)
    treadle("train", "-s", 0, "-B", 1, "table.csv", "model")
    treadle("predict", "table.csv", "model", "predictions")
    assert list(package.load_model("model").predict(frame[["a", "b"]])) == Path("predictions").read_text().split()


def test_files_that_cannot_be_read_or_written():
    with pytest.raises(FileNotFoundError):
        package.load_model("absent")
    Path("model").write_text("solver_type L2R_LR\nnr_class two\n")
    with pytest.raises(ValueError, match="model: line 2"):
        package.load_model("model")
    with pytest.raises(OSError, match="absent"):
        package.Ridge().fit(*sample()).save_model("absent/model")


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_there_is_nothing_to_save_before_a_fit_or_after_a_refused_one(estimator):
    estimator, (X, y) = clone(estimator), sample_for(estimator)
    with pytest.raises(ValueError, match="NaN"):
        estimator.fit(X * np.nan, y)
    for use in (estimator.to_sklearn, lambda: estimator.save_model("model")):
        with pytest.raises(NotFittedError):
            use()
