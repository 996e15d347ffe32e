"""The best known objectives of test_optima.py, on ranks.

Each row takes one count of ranks, in turn. With TREADLE_ALL_RANKS set, it takes every count from 1 to 4.
"""

import os

import pytest
from harness import parse_json
from launching import on_ranks
from loss_fitting import LossFit, Task, read_weights
from test_optima import L1, LOSSES, assert_reaches, known_optima, read_once

COUNTS = (1, 2, 3, 4)


def cases():
    for place, row in enumerate(known_optima(LOSSES)):
        for ranks in COUNTS if os.environ.get("TREADLE_ALL_RANKS") else [COUNTS[place % len(COUNTS)]]:
            yield pytest.param(*row.values, ranks, id=f"{row.id}-on-{ranks}")


@pytest.mark.parametrize(("name", "solver", "optimum", "ranks"), list(cases()))
def test_ranks_reach_the_optimum(shared, name, solver, optimum, ranks):
    path = shared(f"data/libsvm/{name}")
    result = on_ranks(ranks)("train", "--device", "cpu", "--json", "-B", 1, "-s", solver, path, "model")
    task = Task(read_once(path), LOSSES[solver], 0.1, l1_ratio=int(solver in L1))
    fit = LossFit(task, parse_json(result.stdout), result.stderr, *read_weights("model"), trace={})
    assert fit.report["objective"] == pytest.approx(task.objective(fit.weights), rel=1e-9)
    assert_reaches(fit, optimum)
