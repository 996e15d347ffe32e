"""Public data sets, some of them unscaled, against their best known objectives."""

import csv
from functools import cache

import pytest
from fitting import certified_fit
from harness import SHARED
from loss_fitting import Task, fit_task
from reference import TRAINABLE, Data

TABLE = "cases/optima.tsv"
TABLE_ROUNDING = 1e-9  # it gives ten digits
BUNDLE_LOSSES = {0: "logistic", 3: "hinge", 4: "multiclass-hinge", 13: "epsilon-insensitive"}
UNSCALED = ("svmguide1.train", "breast-cancer")

read_once = cache(Data.read)


def known_optima(solvers):
    if not (SHARED / TABLE).exists():
        return [pytest.param("absent", None, None, id="absent")]
    rows = csv.DictReader((SHARED / TABLE).read_text().splitlines(), delimiter="\t")
    return [
        pytest.param(row["file"], row["solver"], float(row["objective"]), id=f"{row['file']}-{row['solver']}")
        for row in rows
        if int(row["solver"]) in solvers
    ]


@pytest.mark.parametrize(("name", "solver", "optimum"), known_optima(TRAINABLE))
def test_reaches_the_optimum(shared, device, name, solver, optimum):
    path = shared(f"data/libsvm/{name}")
    report = certified_fit(read_once(path), "-s", solver, "-B", 1, device=device, path=path).report
    assert report["objective"] == pytest.approx(optimum, rel=1e-4)
    assert report["objective"] * (1 - report["gap"]) <= optimum * (1 + TABLE_ROUNDING)


@pytest.mark.parametrize(("name", "solver", "optimum"), known_optima(BUNDLE_LOSSES))
def test_the_bundle_method_reaches_the_optimum(shared, device, name, solver, optimum):
    path = shared(f"data/libsvm/{name}")
    task = Task(read_once(path), BUNDLE_LOSSES[int(solver)], 0.1)
    result = fit_task(task, "-s", solver, "--solver", "bundle", device=device, path=path)
    assert result.report["lower_bound"] <= optimum * (1 + TABLE_ROUNDING)
    if name not in UNSCALED or result.report["converged"]:
        result.assert_converged()
        assert result.report["objective"] == pytest.approx(optimum, rel=1e-3)
