"""Every case of the shared table of awkward files gives what the table says."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from harness import SHARED

FOLDER = SHARED / "cases/inputs"
TABLE = FOLDER / "CASES.tsv"
CASES = list(csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")) if TABLE.exists() else []


def weights(model):
    return np.array(Path(model).read_text().split("\nw\n")[1].split(), dtype=float)


def result_of(treadle, path, case):
    twin = FOLDER / case["twin"]
    if path.suffix == ".mtx":
        np.savetxt("x", 1.5 ** np.arange(scipy.io.mminfo(twin)[1]))
        return np.array(treadle("matvec", path, "x", "-o", "-").stdout.split(), dtype=float)
    if case["note"].startswith("PREDICT"):
        treadle("train", "-B", 1, twin, "model")
        return np.array(treadle("predict", "--decision-values", path, "model", "-").stdout.split()[1:], dtype=float)
    treadle("train", "-B", 1, path, "model")
    return weights("model")


def check_refusal(treadle, path, case):
    line, cause = re.search(r"(line \d+) and cause \((.*)\)", case["expected"]).groups()
    Path("x").write_text("1\n")
    message = treadle.refuses(*(["matvec", path, "x", "-o"] if path.suffix == ".mtx" else ["train", path]), "output")
    assert f"{path}: {line}: " in message
    assert all(word in message.split(f"{line}: ")[1] for word in cause.split()), message
    assert all(option in message for option in re.findall(r"--\w+", case["note"]))
    assert not Path("output").exists()


def check_training(treadle, path, case):
    result = treadle("train", "--json", path, "model")
    assert np.isfinite(weights("model")).all()
    if "warn" in case["expected"]:
        assert "warning" in result.stderr
    else:
        assert '"converged": true' in result.stdout or "--scale" in result.stderr


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_case_gives_what_the_table_says(treadle, case):
    path = FOLDER / case["file"]
    if case["expected"] == "same as twin":
        found, expected = result_of(treadle, path, case), result_of(treadle, FOLDER / case["twin"], case)
        tolerance = 1e-100 if "within tolerance" in case["note"] else 0
        assert found.size
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance, equal_nan=False)
    elif case["expected"].startswith("refuse"):
        check_refusal(treadle, path, case)
    else:
        check_training(treadle, path, case)


@pytest.mark.parametrize(
    ("name", "options", "least_accuracy"),
    [
        ("iris", "--label 5", 95),
        ("penguins", "--categorical island,sex --missing mean --scale", 98),
        ("winequality-red", "--label quality --scale", 55),
    ],
)
def test_real_tables_train_and_predict(treadle, shared, name, options, least_accuracy):
    path = shared(f"data/csv/{name}.csv")
    assert options.split()[0] in treadle.refuses("train", path, "model")
    rows = treadle.json("train", "-B", 1, *options.split(), path, "model")["rows"]
    assert treadle.json("predict", path, "model", "output")["accuracy"] >= least_accuracy
    assert len(Path("output").read_text().splitlines()) == rows
