"""--scale trains on columns divided by their greatest magnitude, and saves a model for the data as they are."""

from pathlib import Path

import numpy as np
import pytest
from loss_fitting import read_weights
from reference import Data
from samples import labelled, matrix, sample
from scipy import sparse


def divided(data):
    divisors = abs(data.x).max(axis=0).toarray().ravel()
    divisors[divisors == 0] = 1
    x = data.x.copy()
    x.data = x.data / divisors[x.indices]
    return Data(x, data.y), divisors


def assert_as_if_scaled_beforehand(treadle, data, *options):
    scaled, divisors = divided(data)
    data.write("data")
    scaled.write("scaled")
    report = treadle.json("train", *options, "-B", 2, "--scale", "data", "model")
    expected = treadle.json("train", *options, "-B", 2, "scaled", "expected")
    assert report["converged"] is True
    assert report["objective"] == pytest.approx(expected["objective"], rel=1e-9)
    weights = read_weights("model")[1] * np.append(divisors, 1)[:, None]
    assert weights == pytest.approx(read_weights("expected")[1], rel=1e-6)


@pytest.mark.parametrize("loss", ["logistic", "hinge", "squared", "softmax"])
def test_columns_of_very_different_sizes(treadle, device, loss):
    data = sample(labels=(3, 1, 2), rows=100, columns=6)
    data.x = (data.x @ sparse.diags([1e-200, 1e-3, 0, -7, 1e6, 1e200])).sorted_indices()
    assert_as_if_scaled_beforehand(treadle, data, "--loss", loss, "--device", device)


def test_blocks_of_ones_among_others(treadle):
    x = matrix(20_000, 40, 0.5)
    x.data[: x.indptr[19_900]] = 1
    assert_as_if_scaled_beforehand(treadle, labelled(x), "-s", 0, "--threads", 2)


def test_data_of_ones_are_left_alone(treadle):
    data = sample()
    data.x.data[:] = 1
    data.write("data")
    assert treadle("train", "-q", "--scale", "data", "-").stdout == treadle("train", "-q", "data", "-").stdout


def test_a_column_whose_weight_would_overflow_is_left_alone(treadle):
    Path("data").write_text("1 1:1e-320 2:4 3:0\n-1 1:-1e-320 2:-2\n")
    treadle("train", "--scale", "data", "model")
    assert np.abs(read_weights("model")[1]).max() < 1


def test_liblinear_predicts_with_the_model(treadle, liblinear_predict):
    data = sample()
    data.x = data.x * 1000
    data.write("data")
    divided(data)[0].write("scaled")
    treadle("train", "--scale", "-B", 1, "data", "model")
    treadle("train", "-B", 1, "scaled", "plain")
    liblinear_predict("data", "model", "output")
    liblinear_predict("scaled", "plain", "expected")
    assert Path("output").read_text() == Path("expected").read_text()
