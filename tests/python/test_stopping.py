"""When training stops: --gap, -e and --precision."""

import numpy as np
import pytest
from fitting import DEFAULT_GAP, certified_fit, fit
from reference import REGRESSION
from samples import sample


def gradient_rule_is_met(result, tolerance):
    """LIBLINEAR's rule, which each class of a one-vs-rest fit meets by itself."""
    problem, weights = result.problem, result.model.weights
    smaller_class = np.minimum((problem.targets > 0).sum(axis=0), (problem.targets < 0).sum(axis=0))
    share = 1 if problem.solver in REGRESSION else np.maximum(smaller_class, 1) / len(problem.targets)
    now, at_zero = (np.linalg.norm(problem.gradient(point), axis=0) for point in (weights, 0 * weights))
    return (now <= tolerance * share * at_zero * 1.001).all()


@pytest.mark.parametrize("precision", ["mixed", "double"])
@pytest.mark.parametrize("solver", [0, 2, 11])
def test_gap_beyond_the_reach_of_float(device, solver, precision):
    certified_fit(sample(solver), "-s", solver, "--gap", 1e-16, "--precision", precision, device=device, within=1e-16)


def test_a_loose_gap_saves_work():
    loose, tight = (certified_fit(sample(), "-s", 0, "--gap", gap, within=gap).report for gap in (0.5, 1e-10))
    assert 0 < loose["iterations"] < tight["iterations"]
    assert 0 < loose["products"] < tight["products"]


@pytest.mark.parametrize(("solver", "labels"), [(0, (1, -1)), (2, (1, 2, 3, 4)), (11, None)])
def test_tolerance_adds_the_gradient_rule(solver, labels):
    data, options = sample(solver, labels), ("-s", solver, "--gap", 0.5)
    assert not gradient_rule_is_met(fit(data, *options), 1e-8)
    assert gradient_rule_is_met(certified_fit(data, *options, "-e", 1e-8), 1e-8)


@pytest.mark.parametrize("solver", [1, 7, 12])
def test_tolerance_tightens_the_gap_of_the_dual_solvers(solver):
    certified_fit(sample(solver), "-s", solver, "-e", 1e-10, within=DEFAULT_GAP * 1e-10 / 0.1)


@pytest.mark.parametrize("solver", [0, 1])
def test_a_loose_tolerance_does_not_loosen_the_gap(solver):
    certified_fit(sample(), "-s", solver, "-e", 10)


def test_stopping_short_warns_and_keeps_the_best_model(device):
    result = fit(sample(), "-s", 0, "-q", "--gap", 1e-300, device=device)
    assert result.report["converged"] is False
    assert "warning" in result.messages
    assert result.problem.gap(result.model.weights) <= 1e-12


@pytest.mark.parametrize("solver", [0, 1, 11])
def test_a_tiny_cost_still_gives_the_direction_of_the_optimum(solver):
    """Weights of zero are within the gap here, but would predict nothing."""
    result = certified_fit(sample(solver), "-s", solver, "-c", 1e-9, cost=1e-9)
    weights = result.model.weights
    assert np.linalg.norm(result.problem.gradient(weights)) < 0.02 * np.linalg.norm(weights)


@pytest.mark.parametrize(("rows", "cost"), [(20, 1e25), (40, 1e19), (60, 1e22)])
def test_the_report_is_of_the_written_weights_under_a_huge_cost(rows, cost):
    """Here a small drift between the solver's scores and Xw would hide most of the loss."""
    result = fit(sample(rows=rows, columns=100, density=1), "-s", 2, "-c", cost, cost=cost, objective_within=1e-3)
    assert result.report["objective"] == pytest.approx(result.problem.objective(result.model.weights), rel=1e-3)
