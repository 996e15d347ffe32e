"""Shapes and magnitudes that strain the layouts or float arithmetic."""

import numpy as np
import pytest
from fitting import certified_fit, fit
from reference import Data
from samples import labelled, labels_for, matrix, sample
from scipy import sparse


def with_empty_rows_and_columns():
    every_third_row, every_other_column = sparse.diags((np.arange(900) % 3 == 1) * 1.0), np.arange(300) % 2
    return sparse.csr_matrix((every_third_row @ matrix(900, 300, 0.05)).toarray() * every_other_column)


SHAPES = {
    "dense": lambda: matrix(700, 130, 1),
    "wide": lambda: matrix(60, 100_000, 0.002),
    "tall": lambda: matrix(70_000, 3, 0.5),
    "sparse": lambda: matrix(5000, 3000, 0.004),
    "ones": lambda: matrix(2000, 500, 0.02).astype(bool).astype(float),
    "holes": with_empty_rows_and_columns,
    "long-row": lambda: sparse.vstack([matrix(500, 40_000, 0.0002), matrix(1, 40_000, 1)], format="csr"),
    "full-column": lambda: sparse.hstack([matrix(40_000, 500, 0.002), matrix(40_000, 1, 1)], format="csr"),
    "two-rows": lambda: matrix(2, 1, 1),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(device, shape):
    certified_fit(labelled(SHAPES[shape]()), "-s", 0, "-B", 1, "--gap", 1e-8, device=device, within=1e-8)


@pytest.mark.parametrize("level", ["plain", "avx2", "avx512"])
@pytest.mark.parametrize(("shape", "labels"), [("dense", (1, -1)), ("sparse", (1, 2, 3)), ("ones", None)])
def test_each_vector_level(level, shape, labels):
    solver = 0 if labels else 11
    certified_fit(labelled(SHAPES[shape](), labels), "-s", solver, env={"TREADLE_VECTOR_LEVEL": level})


@pytest.mark.parametrize("threads", [1, 3, 16])
def test_thread_counts(threads):
    certified_fit(labelled(matrix(20_000, 2000, 0.01)), "-s", 2, "--threads", threads)


@pytest.mark.parametrize("solver", [0, 2, 11])
def test_badly_scaled_columns(device, solver):
    data = sample(solver, density=1)
    scaled = sparse.csr_matrix((data.x.toarray() + 3) * np.logspace(-4, 6, 20))
    certified_fit(Data(scaled, data.y), "-s", solver, "-B", 1, device=device)


@pytest.mark.parametrize("solver", [0, 2])
def test_separable_data_at_a_high_cost(solver):
    certified_fit(sample(rows=50, columns=200), "-s", solver, "-c", 1e6, cost=1e6)


@pytest.mark.parametrize("scale", [1e-50, 1e50])
def test_targets_beyond_the_range_of_float(device, scale):
    data = sample(11)
    certified_fit(Data(data.x, data.y * scale), "-s", 11, "-p", 0, device=device, tube=0)


def test_values_too_small_for_float(device):
    data = sample()
    certified_fit(Data(data.x * 1e-50, data.y), "-s", 0, "-B", 1, device=device)


def test_a_cost_too_small_for_float(device):
    """At that cost, values of 1e25 pose the problem that values of 1 do at a cost of 1."""
    data = sample()
    certified_fit(Data(data.x * 1e25, data.y), "-s", 0, "-c", 1e-50, device=device, cost=1e-50)


@pytest.mark.parametrize("scale", [1e25, 1e50])
def test_values_too_large_for_float(device, scale):
    """Rounding swamps the gradient here, so no gap can prove it, but the fit must still reach the optimum."""
    data = sample()
    barely_penalised = certified_fit(Data(data.x * 1e3, data.y), "-s", 0).report["objective"]
    result = fit(Data(data.x * scale, data.y), "-s", 0, device=device)
    assert result.report["objective"] == pytest.approx(barely_penalised, rel=1e-3)
    assert result.report["converged"] is False


@pytest.mark.parametrize("solver", [0, 11])
def test_all_values_zero(device, solver):
    data = sample(solver)
    data.x.data[:] = 0
    result = certified_fit(data, "-s", solver, device=device)
    assert result.model.features == 20
    assert not result.model.weights.any()


@pytest.mark.parametrize("bias", [-1, 1])
def test_rows_without_entries(device, bias):
    data = labelled(sparse.csr_matrix((40, 1)), labels_for(0))
    assert certified_fit(data, "-s", 0, "-B", bias, device=device).model.features == 0


def test_an_objective_of_zero(device):
    report = certified_fit(sample(11), "-s", 11, "-p", 100, device=device, tube=100).report
    assert (report["objective"], report["gap"]) == (0, 0)
