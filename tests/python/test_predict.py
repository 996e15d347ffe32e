"""predict, against NumPy and against Debian's liblinear-predict."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import TREADLE
from reference import LOGISTIC, REGRESSION, SOLVER_NAMES
from samples import random_model, sample

TWO, THREE = (0, 1), (5, -2, 1234567)
DEBIAN_SOLVERS = [solver for solver in SOLVER_NAMES if solver != 21]  # its LIBLINEAR is older than one-class models


def cases(solvers):
    return [(solver, labels) for solver in solvers for labels in ([TWO] if solver >= 11 else [TWO, THREE])]


def assert_same_values(actual, expected, tolerance=1e-12):
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance, equal_nan=False)


def predict(treadle, model, data, *options):
    Path("model").write_text(model.text())
    data.write("data")
    return treadle.json("predict", *options, "data", "model", "output")


@pytest.mark.parametrize(("solver", "labels"), cases(SOLVER_NAMES))
def test_models_of_every_solver(treadle, solver, labels):
    model, data = random_model(solver, labels), sample(solver, labels, density=0.1)
    report, expected = predict(treadle, model, data), model.predict(data)
    assert_same_values(np.loadtxt("output"), expected)
    assert report["rows"] == 300
    if solver in REGRESSION:
        assert report["mse"] == pytest.approx(np.mean((expected - data.y) ** 2), rel=1e-12)
        assert report["squared_correlation"] == pytest.approx(np.corrcoef(expected, data.y)[0, 1] ** 2, rel=1e-9)
    else:
        assert report["correct"] == np.sum(expected == data.y)
        assert report["accuracy"] == pytest.approx(report["correct"] / 3)


@pytest.mark.parametrize("features", [7, 50])
def test_data_wider_or_narrower_than_the_model(treadle, device, features):
    model, data = random_model(11, features=features), sample(11)
    assert predict(treadle, model, data, "--device", device)["device"].startswith(device)
    assert_same_values(np.loadtxt("output"), model.predict(data))


@pytest.mark.parametrize("labels", [TWO, THREE])
def test_probabilities(treadle, device, labels):
    model, data = random_model(0, labels), sample(0, labels)
    predict(treadle, model, data, "-b", 1, "--device", device)
    assert Path("output").read_text().splitlines()[0].split() == ["labels", *map(str, labels)]
    expected = np.column_stack([model.predict(data), model.probabilities(data)])
    np.testing.assert_allclose(np.loadtxt("output", skiprows=1), expected, rtol=1e-5, atol=1e-12, equal_nan=False)


@pytest.mark.gpu
@pytest.mark.parametrize(("solver", "labels"), [(4, TWO), (2, range(40)), (13, None), (21, TWO)])
def test_both_devices_write_the_same_bytes(treadle, solver, labels):
    predict(treadle, random_model(solver, labels), sample(solver, labels, rows=20_000), "--device", "cpu")
    treadle("predict", "--device", "gpu", "data", "model", "from_gpu")
    assert Path("output").read_bytes() == Path("from_gpu").read_bytes()


@pytest.mark.parametrize(("solver", "labels"), cases(DEBIAN_SOLVERS))
@pytest.mark.parametrize("trainer", ["treadle", "liblinear"])
def test_liblinear_agrees_on_the_models_of_both(treadle, liblinear_train, liblinear_predict, trainer, solver, labels):
    sample(solver, labels).write("train")
    sample(solver, labels, rows=500, columns=25, density=0.15).write("test")
    options = ("-s", solver, "-B", 0.5, "train", "model")
    if trainer == "treadle":
        treadle("train", *options)
    else:
        liblinear_train(*options)
    for probabilities in (0, 1) if solver in LOGISTIC else (0,):
        arguments = ("-b", probabilities, "test", "model")
        assert treadle("predict", *arguments, "ours").stdout == liblinear_predict(*arguments, "theirs").stdout
        if solver in REGRESSION:
            assert_same_values(np.loadtxt("ours"), np.loadtxt("theirs"))
        else:
            assert Path("ours").read_text() == Path("theirs").read_text()


def peak_bytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    if "VmHWM:" not in status:
        pytest.skip("this kernel does not report peak memory")
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def test_memory_does_not_grow_with_the_input():
    Path("model").write_text(random_model(0).text())
    megabytes = sample(rows=5000).text().encode() * 100
    command = [TREADLE, "predict", "-q", "--threads", "2", "-", "model", "output"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(megabytes)
        early = peak_bytes(process)
        for _ in range(3):
            process.stdin.write(megabytes)
        late = peak_bytes(process)
    assert process.returncode == 0
    assert Path("output").read_bytes().count(b"\n") == 5000 * 100 * 4
    assert late - early < len(megabytes) / 10
