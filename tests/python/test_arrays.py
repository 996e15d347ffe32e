"""NumPy's .npy and SciPy's .npz as data."""

import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from sklearn.datasets import dump_svmlight_file

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(0, 4, (60, 5)).astype(float)
Y = RANDOM.integers(0, 2, 60).astype(float)
TABLE = np.column_stack([Y, X])


def weights(treadle, *arguments):
    treadle("train", "-s", 0, "-B", 1, *arguments, "model")
    return Path("model").read_text().split("\nw\n")[1]


def text_weights(treadle, features=X, labels=Y):
    dump_svmlight_file(features, labels, "text", zero_based=False)
    return weights(treadle, "text")


def add_array(path, name, array):
    with zipfile.ZipFile(path, "a") as archive, archive.open(f"{name}.npy", "w") as member:
        np.save(member, array)


@pytest.mark.parametrize("dtype", ["<f8", ">f8", ">f4", "f2", "longdouble", "i1", ">i2", "u4", "i8", "bool"])
def test_dense_types_and_orders(treadle, dtype):
    table = TABLE.astype(dtype)
    expected = text_weights(treadle, table[:, 1:].astype(float))
    for order in "CF":
        np.save("data.npy", np.array(table, order=order))
        assert weights(treadle, "data.npy") == expected


@pytest.mark.parametrize("kind", [f"{form}_{kind}" for form in ("csr", "csc", "coo") for kind in ("matrix", "array")])
def test_sparse_forms(treadle, kind):
    expected = text_weights(treadle)
    scipy.sparse.save_npz("table.npz", getattr(scipy.sparse, kind)(TABLE), compressed=False)
    scipy.sparse.save_npz("pair.npz", getattr(scipy.sparse, kind)(X))
    add_array("pair.npz", "labels", Y)
    assert weights(treadle, "table.npz") == weights(treadle, "pair.npz") == expected


def test_unsorted_and_repeated_entries_in_zip64(treadle, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    rows, columns = np.divmod(RANDOM.permutation(2 * TABLE.size) // 2, TABLE.shape[1])
    scipy.sparse.save_npz("data.npz", scipy.sparse.coo_matrix((TABLE[rows, columns] / 2, (rows, columns))))
    assert b"PK\6\6" in Path("data.npz").read_bytes()
    assert weights(treadle, "data.npz") == text_weights(treadle)


def test_named_arrays_and_text_labels(treadle):
    expected = text_weights(treadle)
    np.savez("data.npz", X=X, y=Y[:, None])
    Path("data.npz.gz").write_bytes(gzip.compress(Path("data.npz").read_bytes()))
    assert weights(treadle, "data.npz") == weights(treadle, "data.npz.gz") == expected
    predicted = treadle("predict", "text", "model", "-").stdout.split()
    np.savez("names.npz", X=X, y=np.where(Y == 1, "é€", "no"))
    assert weights(treadle, "names.npz") == expected
    assert treadle("predict", "names.npz", "model", "-").stdout.split() == [
        "é€" if p == "1" else "no" for p in predicted
    ]


@pytest.mark.parametrize("rule", ["zero", "mean", "drop"])
def test_label_ignored_columns_and_nan(treadle, rule):
    gappy, filled = X.copy(), X.copy()
    gappy[:28, 2] = np.nan
    filled[:28, 2] = X[28:, 2].mean() if rule == "mean" else 0
    kept = slice(28 if rule == "drop" else 0, None)
    expected = text_weights(treadle, filled[kept], Y[kept])
    predicted = treadle("predict", "text", "model", "-").stdout.split()
    np.save("data.npy", np.column_stack([np.full(60, np.inf), gappy, Y]))
    np.save("bare.npy", np.column_stack([np.full(60, np.inf), filled])[kept])
    options = "--label", 7, "--ignore", 1
    assert "row 1: column 4 is NaN" in treadle.refuses("train", *options, "data.npy")
    assert weights(treadle, *options, "--missing", rule, "data.npy") == expected
    assert treadle("predict", "data.npy", "model", "-").stdout.split()[-len(predicted) :] == predicted
    assert treadle("predict", "bare.npy", "model", "-").stdout.split() == predicted


def test_predict_tells_by_the_width_whether_there_are_labels(treadle):
    text_weights(treadle)
    accuracy = treadle.json("predict", "text", "model", "expected")["accuracy"]
    for name, array in {"table": TABLE, "bare": X, "narrow": X[:, 1:]}.items():
        np.save(name, array)
    assert treadle.json("predict", "table.npy", "model", "found")["accuracy"] == accuracy
    assert treadle.json("predict", "bare.npy", "model", "bare").get("accuracy") is None
    assert Path("found").read_text() == Path("bare").read_text() == Path("expected").read_text()
    assert "has 4 columns" in treadle.refuses("predict", "narrow.npy", "model", "found")
    assert "no labels" in treadle.refuses("train", "--validate", "bare.npy", "table.npy")


def saved(save, *arrays, **named):
    save(stream := io.BytesIO(), *arrays, **named)
    return stream.getvalue()


def sparse(**changes):
    parts = {"format": "csr", "shape": (2, 2), "data": [1.0, 2.0], "indices": [0, 1], "indptr": [0, 1, 2]}
    return saved(np.savez, **parts | changes)


HUGE = saved(np.lib.format.write_array_header_1_0, {"descr": "<f8", "fortran_order": False, "shape": (10**15, 10**6)})
REFUSALS = {
    "pickled Python objects": saved(np.save, TABLE.astype(object)),
    "complex numbers": saved(np.save, TABLE.astype(complex)),
    "records with named fields": saved(np.save, np.zeros(3, "f8,i4")),
    "data need (rows, columns)": saved(np.save, Y),
    "the shape is (0, 6)": saved(np.save, TABLE[:0]),
    "cut short": saved(np.save, TABLE)[:-1],
    "bytes follow the array": saved(np.save, X) + saved(np.save, Y),
    "promises the shape (1000000000000000, 1000000)": gzip.compress(HUGE + bytes(100_000)),
    "no array 'X'": saved(np.savez, X, Y),
    "none is 'y' or 'labels'": saved(np.savez, X=X, target=Y),
    "60 rows need a label each": saved(np.savez, X=X, y=Y[1:]),
    "array 'y': the items must be": saved(np.savez, X=X, y=Y.astype(object)),
    "index outside the shape": sparse(indices=[0, 2]),
    "'indptr' does not rise": sparse(indptr=[0, 3, 2]),
    "neither size may be over": sparse(shape=(2, 2**40)),
    "format 'dia' is not read": sparse(format="dia"),
    "zip archive is damaged": sparse().replace(np.float64(2).tobytes(), np.float64(3).tobytes()),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals(treadle, cause):
    Path("data").write_bytes(REFUSALS[cause])
    assert cause in treadle.refuses("train", "data")


@pytest.mark.parametrize("precision", ["float", "double"])
def test_matvec_takes_a_sparse_matrix(treadle, precision):
    scipy.sparse.save_npz("matrix.npz", scipy.sparse.csc_array(X))
    np.save("x.npy", np.arange(5))
    treadle("matvec", "matrix.npz", "x.npy", "--precision", precision, "-o", "y.npy")
    assert np.array_equal(np.load("y.npy"), X @ np.arange(5))


def test_a_dropped_row_keeps_its_line_in_every_block(treadle):
    features = np.random.default_rng(0).normal(size=(9000, 40))
    np.savez("train.npz", X=features[:99], y=features[:99, 0] > 0)
    treadle("train", "--missing", "drop", "train.npz", "model")
    np.save("whole.npy", features)
    expected = np.array(treadle("predict", "whole.npy", "model", "-").stdout.split(), object)
    features[::2, 1] = features[-1, 1] = np.nan
    expected[::2] = expected[-1] = "NA"
    np.save("gaps.npy", features)
    assert treadle("predict", "gaps.npy", "model", "-").stdout.split() == list(expected)
