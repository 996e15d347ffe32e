"""Predicting with a softmax model, against SciPy."""

from pathlib import Path

import numpy as np
import pytest
from samples import sample
from scipy import special


def write_model(labels, weights):
    header = f"treadle_format 1\ntask classification\nloss softmax\nnr_class {len(labels)}\n"
    header += f"label {' '.join(map(str, labels))}\nnr_feature {len(weights)}\nbias -1\nw"
    np.savetxt("model", weights, header=header, comments="")


@pytest.mark.parametrize("size", [1, 1e4])
@pytest.mark.parametrize("labels", [(5,), (0, 1), (3, 1, 2)])
def test_labels_probabilities_and_log_loss(treadle, device, labels, size):
    data = sample(labels=labels).write("data")
    weights = size * np.random.default_rng(1).standard_normal((20, len(labels)))
    write_model(labels, weights)
    report = treadle.json("predict", "--device", device, "-b", 1, "data", "model", "output")
    output, scores = np.loadtxt("output", skiprows=1), data.x @ weights
    assert (output[:, 0] == np.array(labels)[scores.argmax(axis=1)]).all()
    assert output[:, 1:] == pytest.approx(special.softmax(scores, axis=1), rel=1e-5, abs=1e-300)
    own = special.log_softmax(scores, axis=1)[data.y[:, None] == np.array(labels)]
    assert report["log_loss"] == pytest.approx(-own.mean(), rel=1e-9)


def test_a_score_that_overflows_takes_all_the_probability(treadle):
    Path("data").write_text("2 1:1e300\n")
    write_model((1, 2, 3), [[1, 1e300, -1e300]])
    assert treadle("predict", "-q", "-b", 1, "data", "model", "-").stdout == "labels 1 2 3\n2 0 1 0\n"


@pytest.mark.parametrize(("labels", "same_probabilities"), [((0, 1), True), ((3, 1, 2), False)])
def test_in_liblinears_format(treadle, liblinear_predict, labels, same_probabilities):
    sample(labels=labels).write("data")
    options = ("train", "--loss", "softmax", "-B", 1, "data")
    treadle(*options, "ours")
    assert ("probabilities" in treadle(*options, "theirs", "--format", "liblinear").stderr) != same_probabilities
    treadle("predict", "-b", 1, "data", "ours", "expected")
    liblinear_predict("-b", 1, "data", "theirs", "output")
    output, expected = (np.loadtxt(name, skiprows=1) for name in ("output", "expected"))
    assert (output[:, 0] == expected[:, 0]).all()
    assert np.allclose(output, expected, rtol=1e-5) == same_probabilities
