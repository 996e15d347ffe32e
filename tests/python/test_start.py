"""--start, from the command's side. tests/c/test_starting_model.c checks how each weight is carried over."""

from pathlib import Path

import numpy as np
import pytest
from loss_fitting import read_trace, read_weights
from reference import Problem
from samples import random_model, sample


@pytest.mark.parametrize(
    "options", ["-s 0 -B 1", "-s 2 -B 3 -R --scale", "-s 6", "-s 3", "--loss softmax", "-s 1 --solver bundle"]
)
def test_a_fit_goes_on_from_the_model_that_it_replaces(treadle, device, options):
    data = sample(labels=(2, 3, 1), rows=100, columns=8)
    data.x.data = np.abs(data.x.data)
    data.write("data")
    words = ("train", *options.split(), "--device", device, "data", "model")
    first = treadle.json(*words)
    second = treadle.json(*words, "--start", "model", "--trace", "trace")
    trace = read_trace("trace")
    assert trace["objective"][trace["iteration"] == 0].sum() == pytest.approx(first["objective"], rel=1e-6)
    assert second["converged"] is True
    assert second["objective"] == pytest.approx(first["objective"], rel=1e-3)


@pytest.mark.parametrize("labels", [(-1, 1), (2, 3, 1)])
def test_a_poor_start_reaches_the_optimum(treadle, labels):
    data, start = sample(labels=sorted(labels)).write("data"), random_model(0, labels)
    Path("start").write_text(start.text())
    options = ("train", "-s", 0, "-B", 1.5, "--gap", 1e-12, "data")
    treadle(*options, "cold")
    treadle(*options, "warm", "--start", "start", "--trace", "trace")
    trace = read_trace("trace")
    assert trace["objective"][trace["iteration"] == 0].sum() == pytest.approx(
        Problem(data, start).objective(start.weights)
    )
    assert read_weights("warm")[1] == pytest.approx(read_weights("cold")[1], abs=1e-4)


@pytest.mark.parametrize(
    "options", ["-s 21", "-s 0", "-s 3", "--loss poisson --solver bundle", "--loss poisson", "--loss exponential"]
)
def test_a_start_that_is_far_out(treadle, options):
    data = sample(labels=(1, 0), rows=100)
    data.x.data = np.abs(data.x.data)
    data.write("data")
    start = random_model(21 if "21" in options else 11 if "poisson" in options else 0, (1, 0))
    start.weights *= 1e4  # where an exponential overflows
    Path("start").write_text(start.text())
    cold, warm = (treadle.json("train", *options.split(), *more, "data") for more in ((), ("--start", "start")))
    assert warm["converged"] is True
    assert warm["objective"] == pytest.approx(cold["objective"], rel=1e-3)


def test_the_starting_model_is_read_before_the_data(treadle):
    Path("start").write_text("1 1:1\n")
    assert "start: line 1" in treadle.refuses("train", "--start", "start", "absent")


def test_the_trace_does_not_overwrite_the_starting_model(treadle):
    Path("start").write_text(random_model(0).text())
    assert "overwrite" in treadle.refuses("train", "--start", "start", "--trace", "start", "absent")
