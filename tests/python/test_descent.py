"""Coordinate descent against SciPy's optima, and when it is chosen, gives way or is refused."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from loss_fitting import Task, fit_task
from real_samples import flowers, progress, tumours, wines
from reference import Data
from samples import labelled, matrix
from scipy import sparse

DESCENT = ("--solver", "descent")
MARGINS = [[0, 1, 4], [0.5, 0, 2], [3, 0.25, 0]]
FEW_WINES = Data(wines().x[::3, :3], wines().y[::3])
WEIGHTS = np.random.default_rng(4).uniform(-0.5, 3, 1000).clip(0)  # some are exactly 0


def text(labels=(1, -1), rows=40):
    """Wide and sparse, with empty rows, and columns that one row has or none."""
    return labelled(matrix(rows, 2 * rows, 1.5 / rows), labels)


TASKS = {
    "hinge -w0 4 -w1 0.5": Task(tumours(40), "hinge", class_weights={0: 4, 1: 0.5}),
    "hinge": Task(text(), "hinge", bias=-1),
    "squared-hinge -w5 3": Task(wines(), "squared-hinge", class_weights={5: 3}),
    "huber-hinge:0.3": Task(text(), "huber-hinge", 0.3),
    "logistic -c 20": Task(text(), "logistic", cost=20, bias=-1),
    "novelty:2.5": Task(flowers(), "novelty", 2.5, bias=-1),
    "squared": Task(text(None), "squared", bias=0.3),
    "absolute": Task(progress(20), "absolute"),
    "epsilon-insensitive:0.4": Task(text(None, 20), "epsilon-insensitive", 0.4, bias=-1),
    "squared-epsilon-insensitive:0.4": Task(progress(), "squared-epsilon-insensitive", 0.4),
    "quantile:0.8": Task(progress(20), "quantile", 0.8),
    "huber:0.3": Task(progress(), "huber", 0.3),
    "multiclass-hinge --costs costs -w5 3": Task(FEW_WINES, "multiclass-hinge", margins=MARGINS, class_weights={5: 3}),
    "multiclass-hinge": Task(text((3, 1, 2), 12), "multiclass-hinge", bias=-1),
    "logistic --l1-ratio 1 -w0 3": Task(tumours(), "logistic", l1_ratio=1, class_weights={0: 3}),
    "squared-hinge --l1-ratio 1": Task(text((3, 1, 2)), "squared-hinge", l1_ratio=1),
    "squared --l1-ratio 0.5": Task(progress(), "squared", l1_ratio=0.5),
    "huber:0.1 --l1-ratio 0.9": Task(progress(), "huber", 0.1, l1_ratio=0.9),
}


@pytest.mark.parametrize("options", TASKS)
def test_every_loss_with_row_weights_reaches_a_tight_gap(options):
    task = replace(TASKS[options], row_weights=WEIGHTS[: len(TASKS[options].data.y)])
    np.savetxt("weights", task.row_weights)
    result = fit_task(task, *DESCENT, "--weights", "weights", "--gap", 1e-7, "--loss", *options.split())
    assert result.report["method"] == "descent"
    result.assert_is_optimal(1e-7)


@pytest.mark.parametrize("options", [each for each in TASKS if not re.search("l1|novelty|multiclass", each)])
def test_a_free_bias_reaches_a_tight_gap(options):
    task = replace(TASKS[options], bias=0.4, free_bias=True, row_weights=WEIGHTS[: len(TASKS[options].data.y)])
    np.savetxt("weights", task.row_weights)
    result = fit_task(task, *DESCENT, "-R", "--weights", "weights", "--gap", 1e-7, "--loss", *options.split())
    assert result.report["method"] == "descent"
    result.assert_is_optimal(1e-7)


@pytest.mark.parametrize(("scale", "cost"), [(1, 1), (1e3, 1e-6), (1e-3, 1), (1, 1e-8)])
def test_a_far_free_bias_is_quick_unless_the_rows_outweigh_the_penalty(scale, cost):
    data = text(None, 200)
    task = Task(Data(data.x * scale, data.y + 500), "squared", cost=cost, free_bias=True)
    result = fit_task(task, "--loss", "squared", "-c", task.cost, "-R", "--gap", 1e-6)
    result.assert_is_optimal(1e-6)
    assert result.report["method"] == "descent"
    assert result.report["products"] < 200


@pytest.mark.parametrize("loss", ["logistic", "hinge", "squared-hinge"])
def test_a_free_bias_is_quick_under_a_small_cost(loss):
    data = text(rows=200)
    task = Task(Data(data.x, np.where(np.arange(200) % 10, -1, 1)), loss, cost=1e-6, free_bias=True)
    result = fit_task(task, *DESCENT, "--loss", loss, "-c", task.cost, "-R")
    result.assert_converged()
    assert result.report["products"] < 200


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_a_free_bias_reaches_far_labels_under_a_loss_of_bounded_slope(treadle, loss):
    data = text(None, 200)
    Data(data.x, data.y - 1e6).write("data")
    report = treadle.json("train", *DESCENT, "--loss", loss, "-c", 0.01, "-B", 1, "-R", "data", "model")
    assert report["converged"]
    assert report["products"] < 200


@pytest.mark.parametrize("solver", [1, 4, 6])
def test_folds_agree_with_another_method(treadle, solver):
    text((3, 1, 2), 200).write("data")
    options = ("train", "-s", solver, "-c", 4, "-B", 1, "-v", 3, "--gap", 1e-7, "--device", "cpu", "data")
    other = "lagrangian" if solver == 4 else "newton"
    assert treadle(*options, *DESCENT).stdout == treadle(*options, "--solver", other).stdout


@pytest.mark.parametrize(("solver", "labels"), [(3, (1, -1)), (3, (3, 1, 2)), (4, (3, 1, 2)), (6, (1, -1))])
def test_the_model_does_not_depend_on_the_threads(treadle, solver, labels):
    labelled(matrix(1500, 3000, 0.03), labels).write("data")
    for threads in (1, 3):
        treadle("train", "-s", solver, "-c", 0.1, *DESCENT, "--threads", threads, "data", f"model{threads}")
    assert Path("model1").read_text() == Path("model3").read_text()


@pytest.mark.parametrize(("loss", "usual"), [("squared-hinge", "newton"), ("hinge", "lagrangian")])
def test_it_takes_sparse_data_and_gives_way_when_they_are_badly_scaled(loss, usual):
    data = text(rows=200)
    assert fit_task(Task(data, loss), "--loss", loss).report["method"] == "descent"
    huge_column = 1e5 * (2 + np.cos(np.arange(200)))[:, None]
    task = Task(Data(sparse.hstack([data.x, huge_column], format="csr"), data.y), loss)
    result = fit_task(task, "--loss", loss)
    assert result.report["method"] == usual
    result.assert_converged()

    forced = fit_task(task, "--loss", loss, *DESCENT, "--max-iterations", 20)
    assert (forced.report["method"], forced.report["iterations"], forced.report["converged"]) == ("descent", 20, False)
    assert forced.report["lower_bound"] <= result.report["objective"]


def test_rows_that_repeat_with_the_other_label_do_not_hold_it_up():
    """Without momentum, such a pair takes about as many sweeps as its squared length."""
    data = labelled(matrix(100, 400, 0.02) * 30)
    twins = Data(sparse.vstack([data.x, data.x[:5]], format="csr"), np.append(data.y, -data.y[:5]))
    result = fit_task(Task(twins, "squared-hinge"), *DESCENT)
    result.assert_converged()
    assert result.report["products"] < 3000


@pytest.mark.parametrize("options", ["-s 3", "-s 6", "-s 0 -B 2 -R"])
def test_a_starting_model_is_never_made_worse(treadle, options):
    tumours().write("data")
    best = treadle.json("train", *options.split(), *DESCENT, "--gap", 1e-9, "data", "best")
    again = treadle.json("train", *options.split(), *DESCENT, "--start", "best", "--max-iterations", 1, "data", "model")
    assert again["objective"] == pytest.approx(best["objective"], rel=2e-9)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--loss softmax", "does not take the softmax loss"),
        ("-s 21", "does not take the one-class loss"),
        ("-s 4 -B 1 -R", "with a free bias (-R)"),
        ("-s 6 -B 1 -R", "with a free bias (-R) and an L1 penalty"),
        ("-s 3 --l1-ratio 0.5", "with an L1 penalty"),
    ],
)
def test_refusals(treadle, options, cause):
    text().write("data")
    assert cause in treadle.refuses("train", *DESCENT, *options.split(), "data", "model")


def test_it_runs_only_on_the_cpu(treadle, device):
    text().write("data")
    words = ("train", *DESCENT, "--device", device, "data", "model")
    if device == "gpu":
        assert "runs only on the CPU" in treadle.refuses(*words)
    else:
        assert treadle.json(*words)["device"] == "cpu"
