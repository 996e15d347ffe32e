"""What -s, -c, -p, -B, -w and the labels make of the objective."""

import numpy as np
import pytest
from fitting import certified_fit
from reference import TRAINABLE, Data, Model
from samples import sample

THREE = (5, -2, 0)


@pytest.mark.parametrize("solver", TRAINABLE)
def test_each_solver(device, solver):
    result = certified_fit(sample(solver), "-s", solver, "-c", 3, device=device, cost=3)
    assert (result.model.solver, result.model.features, result.model.bias) == (solver, 20, -1)
    assert not result.messages


def test_the_default_solver_is_1():
    assert certified_fit(sample()).model.solver == 1


@pytest.mark.parametrize(("solver", "classes"), [(0, 3), (2, 4), (7, 9), (1, 37)])
def test_one_vs_rest(device, solver, classes):
    data = sample(labels=range(classes), rows=600)
    assert certified_fit(data, "-s", solver, "-B", 1, device=device).model.weights.shape == (21, classes)


@pytest.mark.parametrize(("solver", "labels"), [(0, (5, -2)), (2, THREE)])
def test_class_weights(device, solver, labels):
    options = ("-s", solver, "-c", 2, "-w5", 7, "-w-2", 0.25)
    certified_fit(sample(labels=labels), *options, device=device, cost=2, class_weights={5: 7, -2: 0.25})


def test_weights_of_one_label_multiply():
    certified_fit(sample(), "-w1", 2, "-w+1", 3, class_weights={1: 6})


def test_a_weight_for_an_absent_label_only_warns():
    assert "warning" in certified_fit(sample(), "-q", "-w42", 9).messages


def test_regression_ignores_class_weights():
    data = sample(11)
    certified_fit(Data(data.x, data.y.round()), "-s", 11, "-w1", 50)


@pytest.mark.parametrize("tube", [0, 0.5])
def test_tube(device, tube):
    certified_fit(sample(11), "-s", 11, "-p", tube, device=device, tube=tube)


@pytest.mark.parametrize("bias", [-3, 0, 0.1, 100])
def test_bias(device, bias):
    model = certified_fit(sample(), "-s", 0, "-B", bias, device=device).model
    assert (model.bias, model.features) == (bias, 20)
    assert (model.weights[-1, 0] == 0) == (bias == 0)


@pytest.mark.parametrize(
    ("seen", "stored"),
    [((1, -1), [1, -1]), ((-1, 1), [1, -1]), ((0, 1), [0, 1]), ((-1, 2), [-1, 2]), ((-1, 1, 0), [-1, 1, 0])],
)
def test_label_order(seen, stored):
    assert certified_fit(sample(labels=seen)).model.labels == stored


def test_one_class_trains_and_warns(device):
    result = certified_fit(sample(labels=(3,)), "-q", "-B", 1, device=device)
    assert result.model.labels == [3]
    assert "warning" in result.messages


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        ((-1, 1), "-s 0 -c 2 -B 3 -w-1 4"),
        ((0, 1), "-s 2 -w0 3 -w1 0.5"),
        (THREE, "-s 0 -B 1 -w5 6 -w0 0.5"),
        (THREE, "-s 1 -c 0.1 -w-2 3"),
        ((7,), "-s 0 -B 1"),
        (None, "-s 11 -p 0.3 -B 1"),
    ],
)
def test_liblinear_finds_the_same_model(treadle, liblinear_train, labels, options):
    sample(labels=labels).write("data")
    treadle("train", *options.split(), "--gap", 1e-14, "data", "ours")
    liblinear_train(*options.split(), "-e", 1e-9, "data", "theirs")
    ours, theirs = Model.read("ours"), Model.read("theirs")
    assert (ours.solver, ours.labels, ours.bias) == (theirs.solver, theirs.labels, theirs.bias)
    np.testing.assert_allclose(ours.weights, theirs.weights, atol=1e-4, equal_nan=False)
