"""Hashed features: the same weights as with the columns renumbered, in memory that follows the columns in use."""

from pathlib import Path

import numpy as np
import pytest
from harness import capped

LAST_INDEX = 2**31 - 2
USED = 300
CAP = capped(300)


def indices_up_to(last):
    return np.sort(np.append(np.random.default_rng(4).choice(last - 1, USED - 1, replace=False) + 1, last))


def write_rows(path, indices, classes=2, seed=5):
    """Every column has an entry, and the same seed gives the same rows whatever the indices."""
    random = np.random.default_rng(seed)
    planted = np.random.default_rng(6).standard_normal((USED, classes))
    lines = []
    for row in range(USED):
        columns = np.unique(np.append(random.choice(USED, 8), row))
        values = random.uniform(0.5, 3, len(columns)).round(2)
        entries = " ".join(f"{indices[column]}:{value}" for column, value in zip(columns, values, strict=True))
        lines.append(f"{(values @ planted[columns]).argmax() + 1} qid:{row // 30} {entries}\n")
    Path(path).write_text("".join(lines))


def write_twins(last=LAST_INDEX, classes=2):
    indices = indices_up_to(last)
    for name, numbers in (("hashed", indices), ("dense", range(1, USED + 1))):
        write_rows(name, numbers, classes)
        write_rows(f"{name}.test", numbers, classes, seed=7)
    return indices


def weight_lines(path):
    return [line.split() for line in Path(path).read_text().split("\nw\n")[1].splitlines()]


def assert_same_weights(indices):
    listed = weight_lines("hashed.model")
    assert [int(line[0]) for line in listed[:USED]] == list(indices)
    assert [line[1:] for line in listed] == weight_lines("dense.model")


OPTIONS = [
    *(f"-s {solver} -B 1" for solver in (0, 1, 2, 3, 4, 5, 6, 7, 11, 12, 13)),
    *(f"--loss {loss}" for loss in ("softmax", "ranking", "poisson", "one-class", "novelty")),
    "-s 0 --scale -B 2 -R",
    "-s 3 --solver bundle --gap 0.05",
]


@pytest.mark.parametrize("options", OPTIONS)
def test_weights_and_predictions_are_those_of_renumbered_data(treadle, device, options):
    indices = write_twins(classes=3)
    cap = CAP if device == "cpu" else {}  # CUDA reserves terabytes of addresses
    for name in ("hashed", "dense"):
        treadle("train", "--device", device, *options.split(), name, f"{name}.model", **cap)
        treadle(
            "predict", "--device", device, "--decision-values", f"{name}.test", f"{name}.model", f"{name}.out", **cap
        )
    assert_same_weights(indices)
    assert Path("hashed.out").read_text() == Path("dense.out").read_text()


@pytest.mark.parametrize("options", ["-v 3", "-C", "-C --scale --validate {}.test"])
def test_selection_scores_alike(treadle, options):
    write_twins()
    hashed, dense = (
        treadle.json("train", "-s", 0, "--device", "cpu", *options.format(name).split(), name, **CAP)
        for name in ("hashed", "dense")
    )
    for report in (hashed, dense):
        for key in ("seconds", "columns", "model", "path"):
            report.pop(key, None)
    assert hashed == dense


def test_a_sparse_model_can_start_a_fit(treadle):
    indices = write_twins()
    for name in ("hashed", "dense"):
        treadle("train", "-s", 0, "-B", 1, f"{name}.test", "first", **CAP)
        treadle("train", "-s", 0, "-B", 1, "--scale", "--start", "first", name, f"{name}.model", **CAP)
    assert_same_weights(indices)


SPARSE = "treadle_format 2\nsolver_type L2R_LR\nnr_class 2\nlabel 1 2\nnr_feature 2000000000\nnr_listed 2\nbias 2\nw\n"
SPARSE += "7 0.5 \n1999999999 -4 \n2000000001 0.125 \n"


def test_features_without_a_line_count_as_zero(treadle, device):
    Path("model").write_text(SPARSE)
    Path("data").write_text("1 1:9 7:2 8:9 2000000000:9 2000000001:9\n2 6:9 1999999999:1 2147483646:9\n1\n")
    treadle("predict", "--device", device, "--decision-values", "data", "model", "out")
    assert Path("out").read_text() == "labels 1 2\n1 1.25\n2 -3.75\n1 0.25\n"
    treadle("predict", "--device", device, "-b", 1, "data", "model", "out")
    assert np.loadtxt("out", skiprows=1)[:, 1] == pytest.approx(1 / (1 + np.exp([-1.25, 3.75, -0.25])), rel=1e-5)


def test_liblinear_refuses_a_sparse_model(treadle, liblinear_predict):
    write_twins()
    treadle("train", "-s", 0, "hashed", "model")
    assert Path("model").read_text().startswith("treadle_format 2\nsolver_type L2R_LR\n")
    Path("data").write_text("1 1:1\n")
    liblinear_predict("data", "model", "out", status=1)


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("\n7 ", "\n0 ", "line 9: the index 0"),
        ("\n7 ", "\n7.5 ", "line 9: the index 7.5"),
        ("1999999999 ", "7 ", "line 10: the index 7"),
        ("1999999999 ", "2000000001 ", "line 10: the index 2000000001"),
        ("2000000001 ", "2000000000 ", "line 11: expected the bias"),
        ("7 0.5 \n", "", "line 10"),
        ("7 0.5 \n", "7 \n", "line 9: expected 2"),
        ("0.125 \n", "0.12", "line 11: the file is cut off"),
        ("0.125 \n", "0.125 \n2000000002 1 \n", "line 12: more than"),
        ("nr_listed 2", "nr_listed 2000000001", "line 6: nr_listed is above"),
        ("nr_listed 2", "nr_listed 2000000000", "line 6: nr_listed calls for"),
        ("nr_listed 2\n", "", "line 5: nr_feature calls for"),
        ("treadle_format 2\n", "", "line 5: nr_listed has no place"),
    ],
)
def test_a_damaged_sparse_model_is_refused(treadle, good, bad, cause):
    Path("model").write_text(SPARSE.replace(good, bad))
    Path("data").write_text("1 1:1\n")
    assert cause in treadle.refuses("predict", "data", "model", "out")


@pytest.mark.parametrize("options", ["-s 0", "--loss softmax --format liblinear"])
def test_a_smaller_model_spells_out_its_zeros_without_holding_them(treadle, options):
    last, classes, cap = 2**20, 12, capped(80)  # the full array would take 100 MB
    indices = write_twins(last, classes)
    for name in ("hashed", "dense"):
        treadle("train", "-B", 1, *options.split(), name, f"{name}.model", **cap)
        treadle("predict", "-b", 1, f"{name}.test", f"{name}.model", f"{name}.out", **cap)
    header, weights = Path("dense.model").read_text().split("\nw\n")
    expected = ["0 " * classes] * (last + 1)
    for index, line in zip([*indices, last + 1], weights.splitlines(), strict=True):
        expected[index - 1] = line
    expected = [header.replace(f"nr_feature {USED}", f"nr_feature {last}"), "w", *expected, ""]
    is_as_expected = Path("hashed.model").read_text() == "\n".join(expected)  # too long for pytest to compare aloud
    assert is_as_expected
    assert Path("hashed.out").read_text() == Path("dense.out").read_text()
