"""Two runs write the same bytes."""

from pathlib import Path

import pytest
from samples import sample


@pytest.mark.parametrize(
    ("solver", "shape"),
    [
        (0, {"rows": 20_000, "columns": 3000, "density": 0.005}),
        (2, {"rows": 6000, "columns": 1000, "density": 0.03, "labels": range(5)}),
        (11, {"rows": 3000, "columns": 100, "density": 1}),
    ],
)
def test_two_runs_write_the_same_bytes(treadle, device, solver, shape):
    sample(solver, **shape).write("data")
    reports = [
        treadle.json("train", "--device", device, "--threads", 4, "-s", solver, "data", name) for name in ("a", "b")
    ]
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert len({(report["objective"], report["gap"], report["products"]) for report in reports}) == 1
