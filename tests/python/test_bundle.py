"""The bundle method: its trace, its limits, and data that are hard on it."""

from pathlib import Path

import numpy as np
import pytest
from loss_fitting import Task, fit_task
from real_samples import counts, progress, tumours, wines
from reference import Data
from samples import sample
from scipy import optimize, sparse

VARIANTS = ["bundle", "plain-bundle"]
HINGE = Task(tumours(), "hinge")


@pytest.mark.parametrize("method", ["newton", *VARIANTS])
def test_the_trace_leads_to_the_report(method):
    result = fit_task(Task(tumours(), "logistic"), "-s", 0, "--solver", method)
    trace, report = result.trace, result.report
    assert list(trace) == ["iteration", "objective", "bound", "gap", "seconds", "planes", "fit"]
    assert list(trace["iteration"]) == list(range(report["iterations"] + 1))
    assert trace["objective"][0] == pytest.approx(120 * np.log(2), rel=1e-12)
    assert (np.diff(trace["objective"]) <= 1e-6 * report["objective"]).all()
    assert (np.diff(trace["seconds"]) >= 0).all()
    assert trace["planes"].any() == (method != "newton")
    last = [trace[column][-1] for column in ("objective", "bound", "gap")]
    assert last == pytest.approx([report[key] for key in ("objective", "lower_bound", "gap")], rel=1e-6, abs=1e-7)


@pytest.mark.parametrize("method", VARIANTS)
def test_a_gap_beyond_the_reach_of_float(device, method):
    fit_task(HINGE, "-s", 3, "--solver", method, "--gap", 1e-9, device=device).assert_is_optimal(1e-9)


def test_the_line_search_saves_iterations():
    task = Task(sample(rows=2000, columns=100, density=0.1), "hinge")
    searching, plain = (fit_task(task, "-s", 3, "--solver", method).report["iterations"] for method in VARIANTS)
    assert 0 < searching < plain


@pytest.mark.parametrize("method", VARIANTS)
def test_stopping_short_warns_and_keeps_a_true_bound(device, method):
    result = fit_task(HINGE, "-s", 3, "-q", "--solver", method, "--max-iterations", 3, device=device)
    assert (result.report["converged"], result.report["iterations"]) == (False, 3)
    result.assert_is_honest()


@pytest.mark.parametrize("method", VARIANTS)
def test_planes_are_merged_to_fit_the_memory(device, method):
    """The optimum lies on more planes than there is room for, so dropping idle ones is not enough."""
    task = Task(sample(rows=200, columns=200, density=0.1), "hinge", cost=0.03)
    options = ("-s", 3, "-c", task.cost, "--solver", method)
    free, capped = (fit_task(task, *options, *cap, device=device) for cap in ([], ["--bundle-memory", "7K"]))
    assert capped.trace["planes"].max() <= 7 * 1024 / (201 * 8) < free.trace["planes"].max()
    capped.assert_is_optimal()


@pytest.mark.parametrize("method", ["newton", *VARIANTS])
@pytest.mark.parametrize(
    ("loss", "value_scale", "label_scale"), [("exponential", 1000, 1), ("poisson", 1000, 1), ("poisson", 1, 10**6)]
)
def test_huge_values_and_counts_do_not_overflow(device, loss, value_scale, label_scale, method):
    """A step as long as the first gradient would give scores of 100,000 or more."""
    data = tumours(120, 2) if loss == "exponential" else counts()
    task = Task(Data(data.x[:, :2] * value_scale, data.y * label_scale), loss)
    result = fit_task(task, "--loss", loss, "--solver", method, device=device)
    result.assert_converged()
    assert np.isfinite(result.trace["objective"]).all()

    # SciPy needs the problem scaled back, and a start where nothing overflows.
    units, start = np.array([1 / value_scale, 1 / value_scale, 1]), [0, 0, np.log(label_scale)]
    found = optimize.minimize(lambda scaled: task.objectives[0](units * scaled) / label_scale, start, tol=1e-8)
    result.assert_brackets(found.fun * label_scale)


@pytest.mark.parametrize(("loss", "data"), [("hinge", tumours()), ("absolute", progress()), ("roc-area", tumours(40))])
def test_rows_that_are_all_zero(device, loss, data):
    """Weights of zero are optimal, and every plane is flat."""
    result = fit_task(Task(Data(data.x * 0, data.y), loss, bias=-1), "--loss", loss, device=device)
    result.assert_is_optimal()
    assert not result.weights.any()


@pytest.mark.parametrize("loss", ["hinge", "multiclass-hinge"])
def test_a_tiny_cost_still_gives_the_direction_of_the_optimum(loss):
    """Weights of zero are within the gap here, but would predict nothing."""
    task = Task(wines(), loss, cost=1e-9)
    result = fit_task(task, "--loss", loss, "-c", task.cost)
    assert np.mean(np.unique(task.data.y)[(task.x @ result.weights).argmax(axis=1)] == task.data.y) > 0.6


@pytest.mark.parametrize(
    ("loss", "labels"),
    [
        ("hinge", (1, -1)),
        ("multiclass-hinge", range(4)),
        ("roc-area", (1, -1)),
        ("ranking", range(4)),
        ("f-beta", (1, -1)),
        ("abs(f - y)^1.5", None),
    ],
)
def test_two_runs_write_the_same_bytes(treadle, device, loss, labels):
    sample(labels=labels, rows=8000, columns=300, density=0.01).write("data")
    options = ("--device", device, "--threads", 2, "--loss", loss, "--solver", "bundle", "--max-iterations", 20)
    reports = [treadle.json("train", *options, "data", name) for name in ("a", "b")]
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert len({(report["objective"], report["lower_bound"], report["iterations"]) for report in reports}) == 1


@pytest.mark.parametrize("method", ["lagrangian", *VARIANTS])
@pytest.mark.parametrize("cost", [1, 1000])
def test_a_column_of_clock_times_cannot_lift_the_bound(treadle, method, cost):
    """Its first planes touch at scores so large that the labels are lost in their rounding."""
    data = progress()
    data.write("plain")
    times = 1.7e9 + 3600 * np.arange(len(data.y))
    Data(sparse.hstack([data.x, times[:, np.newaxis]], format="csr"), data.y).write("timed")
    options = ("--loss", "absolute", "-c", cost, "--max-iterations", 300)
    attainable = treadle.json("train", *options, "plain")["objective"]
    report = treadle.json("train", *options, "--solver", method, "timed")
    assert report["lower_bound"] <= attainable
    assert not report["converged"] or report["objective"] <= 1.001 * attainable


@pytest.mark.parametrize("loss", ["(1+y*f)^1.5 - 3*y*f", "(1+y*f)*log(1+y*f) - 3*y*f"])
def test_a_fit_that_ends_at_the_edge_of_the_domain_stays_inside(treadle, loss):
    sample(labels=(1, -1), rows=200).write("data")
    report = treadle.json("train", "--loss", loss, "data")
    assert report["lower_bound"] <= report["objective"] <= 200


def test_newton_finds_out_a_dent_that_the_trial_missed(treadle):
    data = progress()
    data.y[57] = 123.456
    data.write("data")
    loss = "if(y == 123.456, -1e6*f^2, (f-y)^2)"
    assert "not convex" in treadle("train", "--loss", loss, "data", status=1).stderr
