"""Softmax, L1 and elastic nets, free biases and weights, against SciPy's optima and scikit-learn's models."""

from dataclasses import replace

import numpy as np
import pytest
from loss_fitting import KINKED, TIED, Task, fit_task
from real_samples import counts, progress, signed_tumours, tumours, wines
from reference import Data
from samples import sample
from scipy import sparse
from sklearn import linear_model, svm

LOOSE_L1 = 1e-3  # the subgradient rule promises no figure, and should do this well
TIGHT_GAP = 1e-7

TASKS = {
    "logistic": Task(tumours(), "logistic"),
    "squared-hinge": Task(tumours(), "squared-hinge"),
    "hinge": Task(tumours(40), "hinge"),
    "squared": Task(progress(), "squared"),
    "softmax": Task(wines(), "softmax"),
    "epsilon-insensitive": Task(progress(20), "epsilon-insensitive", 0.1),
    "multiclass-hinge": Task(Data(wines().x[::3, :3], wines().y[::3]), "multiclass-hinge"),
}
FURTHER_TASKS = {
    "huber-hinge": Task(tumours(), "huber-hinge", 0.5),
    "exponential": Task(tumours(), "exponential"),
    "squared-epsilon-insensitive": Task(progress(), "squared-epsilon-insensitive", 0.1),
    "huber": Task(progress(), "huber", 1),
    "poisson": Task(counts(), "poisson"),
    "absolute": Task(progress(20), "absolute"),
    "quantile:0.8": Task(progress(20), "quantile", 0.8),
    "log(cosh(f - y))": Task(progress(), "log-cosh"),
}
ALL_TASKS = TASKS | FURTHER_TASKS


def own_method(task):
    return "lagrangian" if task.loss in KINKED else "newton"


def uneven_weights(task):
    """From 0 to 3, and some exactly 0."""
    weights = np.random.default_rng(4).uniform(-0.5, 3, len(task.data.y)).clip(0)
    return replace(task, row_weights=weights)


def fit(task, *options, loss=None, method="auto", device="cpu"):
    """Tells the command all that the task says."""
    words = ["--loss", loss or task.loss, "-c", task.cost, "--l1-ratio", task.l1_ratio, "--solver", method]
    words += ["-R"] * task.free_bias
    if np.ndim(task.row_weights):
        np.savetxt("weights", task.row_weights)
        words += ["--weights", "weights"]
    return fit_task(task, *words, *options, device=device)


def assert_is_optimal(result):
    if result.task.l1_ratio < 1:
        return result.assert_is_optimal()
    assert result.report["converged"] is True, result.messages
    result.assert_is_honest()
    assert result.report["objective"] <= (1 + LOOSE_L1) * sum(one.optimum for one in result.task.objectives)


def assert_each_method_is_optimal(task, *options, device, loss=None):
    """The task is shared, so that SciPy solves it once."""
    methods = ["auto", own_method(task)]
    if task.l1_ratio == 0 and not (task.free_bias and task.loss in TIED):
        methods.append("bundle")
    used = set()
    for method in methods:
        if method not in used:
            result = fit(task, *options, loss=loss, method=method, device=device)
            assert method in ("auto", result.report["method"])
            assert_is_optimal(result)
            used.add(result.report["method"])


@pytest.mark.parametrize("data", [wines(), tumours()], ids=["three classes", "two classes"])
def test_softmax(device, data):
    assert_each_method_is_optimal(Task(data, "softmax", cost=2), device=device)


@pytest.mark.parametrize("free_bias", [False, True], ids=["", "-R"])
@pytest.mark.parametrize("l1_ratio", [0.5, 1])
@pytest.mark.parametrize("loss", TASKS)
def test_l1_and_elastic_net(device, loss, l1_ratio, free_bias):
    assert_each_method_is_optimal(replace(TASKS[loss], l1_ratio=l1_ratio, free_bias=free_bias), device=device)


@pytest.mark.parametrize("loss", ALL_TASKS)
def test_a_free_bias(device, loss):
    assert_each_method_is_optimal(replace(ALL_TASKS[loss], free_bias=True, bias=0.5), loss=loss, device=device)


@pytest.mark.parametrize("loss", FURTHER_TASKS)
def test_a_free_bias_in_an_elastic_net(device, loss):
    assert_each_method_is_optimal(replace(FURTHER_TASKS[loss], free_bias=True, l1_ratio=0.7), loss=loss, device=device)


@pytest.mark.parametrize(
    ("loss", "task"),
    [("max(0, 1 - y*f)", Task(signed_tumours(), "hinge")), ("f-beta", Task(tumours(8, 2), "f-beta", 1))],
    ids=["formula", "f-beta"],
)
def test_a_free_bias_where_only_the_bundle_applies(device, loss, task):
    fit(replace(task, free_bias=True), loss=loss, device=device).assert_is_optimal()


@pytest.mark.parametrize("loss", ["logistic", "hinge"])
def test_a_free_bias_for_each_class_against_the_rest(device, loss):
    assert_each_method_is_optimal(Task(TASKS["multiclass-hinge"].data, loss, free_bias=True), device=device)


@pytest.mark.parametrize("loss", TASKS)
def test_row_weights(device, loss):
    assert_each_method_is_optimal(uneven_weights(TASKS[loss]), device=device)


@pytest.mark.parametrize("loss", ["logistic", "squared-hinge", "softmax"])
def test_row_and_class_weights_with_l1_and_a_free_bias(device, loss):
    task = uneven_weights(Task(wines(), loss, class_weights={5: 3}, l1_ratio=1, free_bias=True))
    assert_each_method_is_optimal(task, "-w5", 3, device=device)


@pytest.mark.parametrize(("loss", "data"), [("hinge", tumours(40)), ("logistic", wines()), ("softmax", wines())])
def test_balanced_classes(device, loss, data):
    labels, sizes = np.unique(data.y, return_counts=True)
    task = Task(data, loss, class_weights=dict(zip(labels, len(data.y) / len(labels) / sizes, strict=True)))
    assert_each_method_is_optimal(task, "--balanced", device=device)


def logistic_regression(l1_ratio, **options):
    solver = "saga" if l1_ratio else "newton-cg"
    settings = {"C": 0.2, "tol": 1e-9, "max_iter": 10**5, "random_state": 0}
    return linear_model.LogisticRegression(l1_ratio=l1_ratio, solver=solver, **settings, **options)


def elastic_net(l1_ratio):
    """Its objective is ours, divided by 2 C rows."""
    return linear_model.ElasticNet(alpha=1 / (2 * 0.2 * len(progress().y)), l1_ratio=l1_ratio, tol=1e-12)


# Each has an unpenalised intercept.
ESTIMATORS = {
    "softmax": (Task(wines(), "softmax"), logistic_regression(0)),
    "softmax, elastic net": (Task(wines(), "softmax", l1_ratio=0.8), logistic_regression(0.8)),
    "logistic, L1": (Task(tumours(), "logistic", l1_ratio=1), logistic_regression(1)),
    "logistic, elastic net": (Task(tumours(), "logistic", l1_ratio=0.8), logistic_regression(0.8)),
    "logistic, row weights": (uneven_weights(Task(tumours(), "logistic")), logistic_regression(0)),
    "lasso": (Task(progress(), "squared", l1_ratio=1), elastic_net(1)),
    "elastic net": (Task(progress(), "squared", l1_ratio=0.8), elastic_net(0.8)),
    "hinge, row weights": (uneven_weights(Task(tumours(), "hinge")), svm.SVC(C=0.2, kernel="linear", tol=1e-9)),
    "support vector regression": (
        Task(progress(), "epsilon-insensitive", 0.1),
        svm.SVR(C=0.2, kernel="linear", tol=1e-9),
    ),
}


def assert_agrees(result, estimator):
    """On the objective, on the weights, and on which of them are exactly 0."""
    task = result.task
    estimator.fit(task.data.x.toarray(), task.data.y, np.broadcast_to(task.row_weights, task.data.y.shape).copy())
    theirs = np.vstack([np.atleast_2d(estimator.coef_).T, estimator.intercept_])
    assert result.report["objective"] == pytest.approx(task.objective(theirs), rel=10 * TIGHT_GAP)
    np.testing.assert_allclose(result.weights[:-1], theirs[:-1], atol=5e-3, equal_nan=False)
    np.testing.assert_array_equal(result.weights[:-1] == 0, theirs[:-1] == 0)
    assert (theirs == 0).any() == (task.l1_ratio > 0)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_scikit_learn_finds_the_same_model(device, name):
    task, estimator = ESTIMATORS[name]
    assert_agrees(fit(replace(task, cost=0.2, free_bias=True), "--gap", TIGHT_GAP, device=device), estimator)


def test_scikit_learn_balances_classes_alike(device):
    labels, sizes = np.unique(wines().y, return_counts=True)
    weights = dict(zip(labels, sizes.mean() / sizes, strict=True))
    task = Task(wines(), "softmax", cost=0.2, class_weights=weights, free_bias=True)
    result = fit(task, "--balanced", "--gap", TIGHT_GAP, device=device)
    assert_agrees(result, logistic_regression(0, class_weight="balanced"))


@pytest.mark.parametrize(("bias", "cost"), [(1, 1e-5), (0.01, 1e-4)])
def test_free_biases_learn_the_priors_when_l1_leaves_nothing_else(treadle, device, bias, cost):
    data = sample(labels=(0, 1, 2), rows=300)
    data.y[:200] = 0
    data.write("data")
    options = ("--loss", "softmax", "--l1-ratio", 1, "-B", bias, "-R", "-c", cost, "--device", device)
    report = treadle.json("train", *options, "data")
    sizes = np.unique(data.y, return_counts=True)[1]
    assert report["objective"] == pytest.approx(-cost * sizes @ np.log(sizes / 300), rel=1e-4)


@pytest.mark.parametrize("solver", [0, 2])
def test_a_free_bias_converges_beside_a_large_uncentred_column(treadle, device, solver):
    data = sample(labels=(1, -1), rows=300)
    numbers = np.random.default_rng(3).uniform(1e6, 2e6, (300, 1))
    Data(sparse.hstack([data.x, numbers], format="csr"), data.y).write("data")
    assert treadle.json("train", "-s", solver, "-B", 1, "-R", "-c", 64, "--device", device, "data")["converged"] is True


@pytest.mark.parametrize(("seed", "options"), [(0, "-s 0 --gap 1e-4"), (6, "-s 0 --gap 1e-4"), (10, "-s 3")])
def test_settling_a_free_bias_does_not_hold_a_fit_just_above_its_gap(treadle, device, seed, options):
    random = np.random.default_rng(seed)
    x = random.normal(size=(3000, 10))
    y = np.sign(x.sum(axis=1) + random.normal(size=3000))
    x[:, 0] += 2000
    Data(sparse.csr_matrix(x), y).write("data")
    report = treadle.json("train", *options.split(), "-B", 1, "-R", "--device", device, "data", "model")
    assert report["converged"]
    assert report["iterations"] < 60
