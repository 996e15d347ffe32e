"""The best known objectives of test_optima.py, on ranks.

With TREADLE_ALL_RANKS set, every row runs on every count of ranks, which takes minutes. Otherwise some rows run on one.
"""

import os
from itertools import product

import pytest
from harness import parse_json
from launching import on_ranks
from loss_fitting import LossFit, Task, read_weights
from test_optima import L1, LOSSES, assert_reaches, known_optima, read_once

COUNTS = (1, 2, 3, 4)
STRIDE = 29  # odd, so that every count has its turn


def cases():
    pairs = list(product(known_optima(LOSSES), COUNTS))
    chosen = pairs if os.environ.get("TREADLE_ALL_RANKS") else pairs[::STRIDE]
    return [pytest.param(*row.values, ranks, id=f"{row.id}-on-{ranks}") for row, ranks in chosen]


@pytest.mark.parametrize(("name", "solver", "optimum", "ranks"), cases())
def test_ranks_reach_the_optimum(shared, name, solver, optimum, ranks):
    path = shared(f"data/libsvm/{name}")
    result = on_ranks(ranks)("train", "--device", "cpu", "--json", "-B", 1, "-s", solver, path, "model")
    task = Task(read_once(path), LOSSES[solver], 0.1, l1_ratio=int(solver in L1))
    fit = LossFit(task, parse_json(result.stdout), result.stderr, *read_weights("model"), trace={})
    assert fit.report["objective"] == pytest.approx(task.objective(fit.weights), rel=1e-9)
    assert_reaches(fit, optimum)
