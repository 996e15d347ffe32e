"""-s 21, against scikit-learn's one-class SVM and, for its files, the Python package of LIBLINEAR."""

from pathlib import Path

import numpy as np
import pytest
from real_samples import flowers
from reference import Data, Model
from samples import matrix
from scipy import sparse
from sklearn.svm import OneClassSVM

GAP = 1e-3
ROUNDING = 1e-7  # scikit-learn keeps its kernel in float

SETS = {"flowers": flowers(), "sparse": Data(abs(matrix(200, 40, 0.15)), np.ones(200))}


def objective(data, nu, weights, rho, row_weights=1):
    return weights @ weights / 2 + np.sum(row_weights * (np.maximum(rho - data.x @ weights, 0) - nu * rho))


def assert_is_optimal(report, data, nu, row_weights=None):
    model = Model.read("model")
    assert (model.solver, Path("model").read_text()) == (21, model.text())
    judge = OneClassSVM(kernel="linear", nu=nu, tol=1e-9).fit(data.x.toarray(), sample_weight=row_weights)
    costs = 1 if row_weights is None else row_weights
    optimum = objective(data, nu, judge.coef_[0], judge.offset_[0], costs)
    assert report["objective"] == pytest.approx(objective(data, nu, model.weights[:, 0], model.rho, costs), rel=1e-9)
    assert report["converged"] is True
    assert report["gap"] <= GAP
    assert report["lower_bound"] <= optimum + ROUNDING * abs(optimum)
    assert report["objective"] == pytest.approx(optimum, rel=GAP)


@pytest.mark.parametrize("method", ["auto", "lagrangian"])
@pytest.mark.parametrize(("name", "nu"), [("flowers", 0.5), ("flowers", 0.07), ("sparse", 0.2), ("sparse", 0.93)])
def test_reaches_the_optimum(treadle, device, method, name, nu):
    data = SETS[name].write("data")
    report = treadle.json("train", "-s", 21, "-n", nu, "--solver", method, "--device", device, "data", "model")
    assert_is_optimal(report, data, nu)


@pytest.mark.parametrize("method", ["auto", "lagrangian"])
def test_row_weights(treadle, device, method):
    data, weights = SETS["sparse"].write("data"), np.random.default_rng(4).uniform(0.1, 3, 200)
    np.savetxt("weights", weights)
    options = ("--loss", "one-class:0.3", "--weights", "weights", "--solver", method, "--device", device)
    assert_is_optimal(treadle.json("train", *options, "data", "model"), data, 0.3, weights)


@pytest.mark.parametrize("trainer", ["treadle", "liblinear"])
def test_liblinear_agrees_on_the_models_of_both(treadle, trainer):
    liblinear = pytest.importorskip("liblinear.liblinearutil", reason="liblinear-official is not installed")
    data, test = SETS["sparse"].write("data"), Data(abs(matrix(300, 45, 0.15)), np.ones(300)).write("test")
    if trainer == "treadle":
        treadle("train", "-s", 21, "-n", 0.3, "data", "model")
    else:
        liblinear.save_model("model", liblinear.train(data.y, data.x, "-q -s 21 -n 0.3"))
    labels, _, values = liblinear.predict(test.y, test.x, liblinear.load_model("model"), "-q")
    assert set(labels) == {-1, 1}
    treadle("predict", "test", "model", "labels")
    np.testing.assert_array_equal(np.loadtxt("labels"), labels)
    treadle("predict", "--decision-values", "test", "model", "values")
    ours = np.loadtxt("values", comments="labels")[:, 1]
    np.testing.assert_allclose(ours, np.ravel(values), atol=1e-12, equal_nan=False)


def test_rows_around_the_origin_end_soon_at_weights_of_zero(treadle):
    rows = np.random.default_rng(5).normal(size=(200, 30))
    Data(sparse.csr_matrix(rows - rows.mean(axis=0)), np.ones(200)).write("data")
    report = treadle.json("train", "-s", 21, "data")
    assert abs(report["objective"]) < 1e-10
    assert report["lower_bound"] <= 1e-10
    assert report["iterations"] < 200
