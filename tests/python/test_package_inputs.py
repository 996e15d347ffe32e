"""What the estimators take as data and as parameters, and what they refuse."""

import copy

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import treadle
from estimator_samples import COLUMNS, ESTIMATORS, ROWS, assert_close, assert_same_fit, sample, sample_for
from sklearn.base import clone


def with_long_indices(matrix):
    for name in ("indices", "indptr") if matrix.format != "coo" else ():
        setattr(matrix, name, getattr(matrix, name).astype(np.int64))
    if matrix.format == "coo":
        matrix.coords = tuple(each.astype(np.int64) for each in matrix.coords)
    return matrix


def unsorted_with_repeats(X):
    half = sp.csr_array(X[:, ::-1] / 2)
    return sp.csr_array((half.data.repeat(2), (COLUMNS - 1 - half.indices).repeat(2), 2 * half.indptr), shape=X.shape)


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


SPARSE = [
    getattr(sp, f"{form}_{kind}")
    for form in ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"]
    for kind in ("matrix", "array")
]
FORMS = {kind.__name__: kind for kind in SPARSE} | {
    "long csr": lambda X: with_long_indices(sp.csr_array(X)),
    "long csc": lambda X: with_long_indices(sp.csc_array(X)),
    "long coo": lambda X: with_long_indices(sp.coo_array(X)),
    "unsorted": unsorted_with_repeats,
    "float csr": lambda X: sp.csr_array(X, dtype=np.float32),
    "float": lambda X: X.astype(np.float32),
    "by columns": np.asfortranarray,
    "strided": lambda X: X.repeat(2, axis=1)[:, ::2],
    "big-endian": lambda X: X.astype(">f8"),
    "read-only": read_only,
    "list": np.ndarray.tolist,
    "frame": pd.DataFrame,
    "sparse frame": lambda X: pd.DataFrame(X).astype(pd.SparseDtype(float, 0)),
}


def arrays_of(X):
    if not sp.issparse(X) or X.format in ("lil", "dok"):
        return [np.array(X.toarray() if sp.issparse(X) else X)]
    return [np.array(getattr(X, name)) for name in ("data", "indices", "indptr", "row", "col") if hasattr(X, name)]


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("estimator", ESTIMATORS[:2], ids=repr)
def test_every_form_gives_the_same_model_and_is_left_as_it_was(estimator, form):
    X, y = sample(3)
    estimator, given, weights = clone(estimator).set_params(tol=1e-10), FORMS[form](X), np.linspace(1, 2, ROWS)
    before = [*arrays_of(given), y.copy(), weights.copy()]
    found, expected = clone(estimator).fit(given, y, weights), estimator.fit(X, y, weights)
    assert_same_fit(found, expected, 1e-3)
    assert_close(found.decision_function(given), found.decision_function(X), 1e-4)
    for old, new in zip(before, [*arrays_of(given), y, weights], strict=True):
        np.testing.assert_array_equal(old, new, strict=True)


def test_a_frames_names_and_text_labels_are_kept():
    X, y = sample(3)
    frame, names = pd.DataFrame(X, columns=list("abcdefghi")), np.array(["pine", "ash", "élm"])
    fit = treadle.LinearSVC().fit(frame, pd.Series(names[y], dtype="category"))
    assert (list(fit.feature_names_in_), list(fit.classes_)) == (list("abcdefghi"), ["ash", "pine", "élm"])
    assert list(fit.predict(frame)) == list(names[treadle.LinearSVC().fit(X, y).predict(X)])
    with pytest.raises(ValueError, match="feature names"):
        fit.predict(frame[frame.columns[::-1]])


def test_columns_without_entries_have_weights_of_zero():
    X, y = sample(2)
    wide = sp.hstack([sp.csr_array((ROWS, 3)), sp.csr_array(X), sp.csr_array((ROWS, 100_000))])
    expected = np.pad(treadle.LinearSVC().fit(X, y).coef_, [(0, 0), (3, 100_000)])
    assert_close(treadle.LinearSVC().fit(wide, y).coef_, expected, 1e-3)


def spoiled(form, name, change):
    matrix = copy.deepcopy(sp.csr_array(sample()[0]).asformat(form))
    array = np.array(getattr(matrix, name))
    if callable(change):
        array = change(array)
    else:
        array[len(array) // 2] = change
    setattr(matrix, name, array)
    return matrix


def with_cell(value):
    X = sample()[0]
    X[7, 2] = value
    return X


BAD_MATRICES = {
    "NaN": with_cell(np.nan),
    "infinity": with_cell(-np.inf),
    "sparse NaN": sp.csc_array(with_cell(np.nan)),
    "complex": sp.csr_array(sample()[0] * 1j),
    "text": np.full((ROWS, COLUMNS), "a"),
    "flat": np.ones(ROWS),
    "a cube": np.ones((ROWS, COLUMNS, 2)),
    "no columns": np.ones((ROWS, 0)),
    "index too high": spoiled("csr", "indices", COLUMNS),
    "index negative": spoiled("csc", "indices", -1),
    "row too high": spoiled("coo", "row", 2**30),
    "block too high": spoiled("bsr", "indices", 2**30),
    "offsets fall": spoiled("csr", "indptr", 0),
    "offsets leap": spoiled("csc", "indptr", 2**30),
    "offsets short": spoiled("csr", "indptr", lambda array: array[:-1]),
    "values short": spoiled("csr", "data", lambda array: array[:-5]),
    "indices short": spoiled("csr", "indices", lambda array: array[:-5]),
}


@pytest.mark.parametrize("fault", BAD_MATRICES)
def test_a_bad_matrix_is_refused_by_fit_and_by_predict(fault):
    for estimator in ESTIMATORS:
        with pytest.raises(ValueError, match=r"\w"):
            clone(estimator).fit(BAD_MATRICES[fault], sample_for(estimator)[1])
    fitted = treadle.Ridge().fit(*sample())
    with pytest.raises(ValueError, match=r"\w"):
        fitted.predict(BAD_MATRICES[fault])


def test_the_row_of_a_nan_is_named():
    with pytest.raises(ValueError, match=r"row 8.*NaN.*counting rows from 1"):
        treadle.Ridge().fit(with_cell(np.nan), sample()[1])


@pytest.mark.parametrize("estimator", ESTIMATORS[:-1], ids=repr)
def test_bad_targets_and_weights_are_refused(estimator):
    X, y = sample_for(estimator)
    for targets, weights, cause in [
        (y[1:], None, "inconsistent numbers"),
        (np.r_[np.nan, y[1:]], None, "NaN"),
        (y, np.ones(ROWS + 1), "inconsistent numbers"),
        (y, np.full(ROWS, np.nan), "NaN"),
        (y, -np.ones(ROWS), "Negative"),
        (y, np.zeros(ROWS), "not zero"),
    ]:
        with pytest.raises(ValueError, match=cause):
            clone(estimator).fit(X, targets, weights)


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (treadle.LogisticRegression(C=0), "C must be"),
        (treadle.LogisticRegression(C=np.nan), "C must be"),
        (treadle.LogisticRegression(l1_ratio=2), "l1_ratio"),
        (treadle.LogisticRegression(solver="adam"), "solver"),
        (treadle.LogisticRegression(tol=-1), "tol"),
        (treadle.LogisticRegression(max_iter=0.5), "max_iter"),
        (treadle.LogisticRegression(device="tpu"), "tpu"),
        (treadle.LogisticRegressionCV(Cs=[]), "Cs"),
        (treadle.LinearSVC(class_weight={0: -1}), "weight"),
        (treadle.LinearSVR(epsilon=-1), "epsilon"),
        (treadle.Lasso(positive=True), "positive"),
        (treadle.LinearRegressor("huber:wide"), "parameter"),
        (treadle.LinearRegressor("f +* y"), r"f \+\* y|formula"),
        (treadle.LinearRegressor("sin(f - y)"), "convex"),
    ],
    ids=str,
)
def test_a_bad_parameter_is_named(estimator, cause):
    with pytest.raises(ValueError, match=cause):
        estimator.fit(*sample_for(estimator))
