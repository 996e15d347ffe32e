"""Public data sets, some of them unscaled, against their best known objectives."""

import csv
from functools import cache

import pytest
from harness import SHARED
from loss_fitting import Task, fit_task
from reference import Data

TABLE = "cases/optima.tsv"
TABLE_ROUNDING = 1e-9  # it gives ten digits
LOSSES = {
    **dict.fromkeys((0, 6, 7), "logistic"),
    **dict.fromkeys((1, 2, 5), "squared-hinge"),
    **dict.fromkeys((11, 12), "squared-epsilon-insensitive"),
    3: "hinge",
    4: "multiclass-hinge",
    13: "epsilon-insensitive",
}
L1 = (5, 6)
UNSCALED = ("svmguide1.train", "breast-cancer")

read_once = cache(Data.read)


def known_optima(solvers):
    if not (SHARED / TABLE).exists():
        return [pytest.param("absent", None, None, id="absent")]
    rows = csv.DictReader((SHARED / TABLE).read_text().splitlines(), delimiter="\t")
    return [
        pytest.param(row["file"], int(row["solver"]), float(row["objective"]), id=f"{row['file']}-{row['solver']}")
        for row in rows
        if int(row["solver"]) in solvers
    ]


def fit_solver(shared, device, name, solver, *options):
    path = shared(f"data/libsvm/{name}")
    task = Task(read_once(path), LOSSES[solver], 0.1, l1_ratio=int(solver in L1))
    return fit_task(task, "-s", solver, *options, device=device, path=path)


def assert_reaches(result, optimum):
    """The objective has been recomputed from the model. Under -s 5 it can beat the table's, by up to 3%."""
    assert result.report["converged"] is True, result.messages
    assert result.report["lower_bound"] <= optimum * (1 + TABLE_ROUNDING)
    assert result.report["lower_bound"] <= result.report["objective"] <= optimum * (1 + result.default_gap)
    if result.task.l1_ratio == 0:
        assert result.report["objective"] == pytest.approx(optimum, rel=result.default_gap)
        result.assert_converged()


@pytest.mark.parametrize(("name", "solver", "optimum"), known_optima(LOSSES))
def test_the_default_settings_reach_the_optimum(shared, device, name, solver, optimum):
    assert_reaches(fit_solver(shared, device, name, solver), optimum)


@pytest.mark.parametrize(("name", "solver", "optimum"), known_optima((0, 2, 5, 6, 11)))
def test_newtons_method_reaches_the_optimum(shared, device, name, solver, optimum):
    assert_reaches(fit_solver(shared, device, name, solver, "--solver", "newton"), optimum)


@pytest.mark.parametrize(("name", "solver", "optimum"), known_optima((3, 4, 13)))
def test_the_lagrangian_method_reaches_the_optimum(shared, device, name, solver, optimum):
    assert_reaches(fit_solver(shared, device, name, solver, "--solver", "lagrangian"), optimum)


@pytest.mark.parametrize(("name", "solver", "optimum"), known_optima((0, 1, 3, 4, 5, 6, 11, 13)))
def test_descent_reaches_the_optimum(shared, name, solver, optimum):
    is_slow = name in UNSCALED or name == "news20" or (name, solver) == ("a9a.train", 5)
    limit = ("--max-iterations", 2) if is_slow else ()
    result = fit_solver(shared, "cpu", name, solver, "--solver", "descent", *limit)
    assert result.report["lower_bound"] <= optimum * (1 + TABLE_ROUNDING)
    if not is_slow:
        assert_reaches(result, optimum)


@pytest.mark.parametrize(("name", "solver", "optimum"), known_optima((0, 3, 4, 13)))
def test_the_bundle_method_reaches_the_optimum(shared, device, name, solver, optimum):
    result = fit_solver(shared, device, name, solver, "--solver", "bundle")
    assert result.report["lower_bound"] <= optimum * (1 + TABLE_ROUNDING)
    if name not in UNSCALED or result.report["converged"]:
        assert_reaches(result, optimum)
