"""Every loss reaches SciPy's optimum on small real data, by every method that can take it."""

import numpy as np
import pytest
from loss_fitting import KINKED, Task, fit_task
from real_samples import counts, flowers, grades, progress, signed_tumours, tumours, wines
from reference import Data
from risks import SMOOTH
from sklearn.datasets import load_svmlight_file
from sklearn.svm import LinearSVC

MARGINS = [[0, 1, 4], [0.5, 0, 2], [3, 0.25, 0]]

# Each of these is trained by every method.
LOSSES = {
    "hinge": Task(tumours(), "hinge"),
    "squared-hinge": Task(tumours(), "squared-hinge"),
    "huber-hinge": Task(tumours(), "huber-hinge", 0.5),
    "logistic": Task(tumours(), "logistic"),
    "exponential": Task(tumours(), "exponential"),
    "novelty": Task(flowers(), "novelty", 1, bias=-1),
    "squared": Task(progress(), "squared"),
    "absolute": Task(progress(), "absolute"),
    "epsilon-insensitive": Task(progress(), "epsilon-insensitive", 0.1),
    "squared-epsilon-insensitive": Task(progress(), "squared-epsilon-insensitive", 0.1),
    "quantile": Task(progress(), "quantile", 0.5),
    "huber": Task(progress(), "huber", 1),
    "poisson": Task(counts(), "poisson"),
    "multiclass-hinge": Task(wines(), "multiclass-hinge"),
    "roc-area": Task(tumours(50, 2), "roc-area", bias=-1),
    "ranking": Task(grades(), "ranking", bias=-1),
    "f-beta": Task(tumours(14, 2), "f-beta", 1),
    "max(0, 1 - y*f)": Task(signed_tumours(), "hinge"),
    "log(cosh(f - y))": Task(progress(), "log-cosh"),
}

# And each of these by the method that its options leave or choose.
VARIANTS = {
    "--loss huber-hinge:0.1": Task(tumours(), "huber-hinge", 0.1),
    "--loss novelty:2.5": Task(flowers(), "novelty", 2.5, bias=-1),
    "--loss epsilon-insensitive:0.4": Task(progress(), "epsilon-insensitive", 0.4),
    "--loss squared-epsilon-insensitive -p 0.4": Task(progress(), "squared-epsilon-insensitive", 0.4),
    "--loss quantile:0.9": Task(progress(), "quantile", 0.9),
    "--loss huber:0.3 -c 2": Task(progress(), "huber", 0.3, cost=2),
    "--loss f-beta:2 -c 0.3": Task(tumours(14, 2), "f-beta", 2, cost=0.3),
    "--loss roc-area -c 0.1": Task(tumours(50, 2), "roc-area", cost=0.1),
    "--loss ranking -c 3": Task(Data(grades().x[:30], grades().y[:30]), "ranking", cost=3),
    "--loss multiclass-hinge --costs costs": Task(wines(), "multiclass-hinge", margins=MARGINS),
    "--loss multiclass-hinge -w5 3 -w0 0.5": Task(wines(), "multiclass-hinge", class_weights={5: 3, 0: 0.5}),
    "--loss hinge -w0 4 -w1 0.5": Task(tumours(), "hinge", class_weights={0: 4, 1: 0.5}),
    "--loss hinge -w-2 3": Task(wines(), "hinge", class_weights={-2: 3}),
    "--loss exponential -w5 2": Task(wines(), "exponential", class_weights={5: 2}),
    "--loss hinge --lambda 0.05": Task(tumours(), "hinge", cost=1 / (0.05 * 120)),
    "--loss logistic --lambda 0.001": Task(tumours(), "logistic", cost=1 / (0.001 * 120)),
    "--loss hinge --precision double": LOSSES["hinge"],
    "--loss log1p(exp(-y*f)) --task classification": Task(wines(), "logistic"),
    "--loss (f-y)^2 --task regression": Task(signed_tumours(), "squared"),
    "--loss if(y>f,0.8,0.2)*(f-y)^2": Task(progress(), "expectile", 0.8),
    "--loss e=y-f;max(0.9*e,-0.1*e)": Task(progress(), "quantile", 0.9),
    "--loss abs(f-y)": LOSSES["absolute"],
    "-s 1 --solver bundle": LOSSES["squared-hinge"],
    "-s 2 --solver bundle": Task(wines(), "squared-hinge"),
    "-s 11 --solver bundle": LOSSES["squared-epsilon-insensitive"],
    "-s 3": LOSSES["hinge"],
    "-s 4": Task(tumours(40, 2), "multiclass-hinge"),
    "-s 13 -p 0": LOSSES["absolute"],
}


def methods(loss):
    own = ["newton"] if LOSSES[loss].loss in SMOOTH else ["lagrangian"] if loss in KINKED else []
    return ["auto", *own, "bundle", "plain-bundle"]


@pytest.mark.parametrize(("loss", "method"), [(loss, method) for loss in LOSSES for method in methods(loss)])
def test_each_loss_by_each_method(device, loss, method):
    result = fit_task(LOSSES[loss], "--loss", loss, "--solver", method, device=device)
    result.assert_is_optimal()
    assert method in ("auto", result.report["method"])
    assert result.report["loss"] == ("formula" if "(" in loss else loss)
    assert "warning" not in result.messages


@pytest.mark.parametrize("options", VARIANTS)
def test_parameters_costs_and_weights(device, options):
    fit_task(VARIANTS[options], *options.split(), device=device).assert_is_optimal()


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_a_quantile_leaves_its_share_of_the_labels_below_the_fit(device, share):
    task = Task(progress(442), "quantile", share, bias=10)
    weights = fit_task(task, "--loss", f"quantile:{share}", device=device).weights
    assert np.mean(task.data.y < task.x @ weights[:, 0]) == pytest.approx(share, abs=0.025)


def test_ranking_of_real_queries(shared, device):
    path = shared("data/libsvm/mq2008")
    task = Task(Data(*load_svmlight_file(path, query_id=True)), "ranking", bias=-1)
    result = fit_task(task, "--loss", "ranking", device=device, path=path)
    result.assert_converged()

    # A pair is a row of an ordinary classifier, which needs both classes: so every other one is turned round.
    pairs = task.objectives[0]
    signs = np.resize([1, -1], len(pairs.costs))
    machine = LinearSVC(loss="hinge", C=pairs.costs[0], fit_intercept=False, max_iter=10**5, random_state=0)
    optimum = pairs(machine.fit(-signs[:, None] * pairs.slopes.toarray(), signs).coef_[0])
    result.assert_brackets(optimum)
    assert result.trace["bound"].max() <= optimum
