"""Estimators on CuPy's and PyTorch's arrays, which stay on the card."""

import numpy as np
import pytest
import scipy.sparse as sp
import treadle
from estimator_samples import ESTIMATORS, assert_close, assert_same_fit, sample, sample_for
from sklearn.base import clone

pytestmark = [pytest.mark.gpu, pytest.mark.filterwarnings("ignore:Sparse CS. tensor")]


def by_cupy(make):
    return lambda X: make(pytest.importorskip("cupy"), pytest.importorskip("cupyx.scipy.sparse"), X)


def by_torch(make):
    return lambda X: make(pytest.importorskip("torch").tensor(X, device="cuda"))


def repeated_cells(cupy, sparse, X):
    half = sp.coo_array(X / 2)
    values, rows, columns = (cupy.asarray(np.tile(each, 2)) for each in (half.data, half.row, half.col))
    return sparse.coo_matrix((values, (rows, columns)), shape=X.shape)


FORMS = {
    "cupy": by_cupy(lambda cupy, _, X: cupy.asarray(X)),
    "cupy float by columns": by_cupy(lambda cupy, _, X: cupy.asarray(X, np.float32, order="F")),
    "cupy csr": by_cupy(lambda _, sparse, X: sparse.csr_matrix(sp.csr_matrix(X))),
    "cupy csc": by_cupy(lambda _, sparse, X: sparse.csc_matrix(sp.csc_matrix(X))),
    "cupy repeats": by_cupy(repeated_cells),
    "torch": by_torch(lambda tensor: tensor.float().requires_grad_()),
    "torch csr": by_torch(lambda tensor: tensor.to_sparse_csr()),
    "torch coo": by_torch(lambda tensor: tensor.to_sparse_coo()),
}


@pytest.fixture(autouse=True)
def _keep_matrices_off_the_host(monkeypatch):
    to_host = treadle._memory.to_host

    def guarded(array):
        assert treadle._memory.card_of(array) is None or len(array.shape) == 1
        return to_host(array)

    monkeypatch.setattr(treadle._memory, "to_host", guarded)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("density", [1, 0.05])
def test_each_form_gives_the_hosts_model(form, density):
    X, y = sample(3, rows=900, columns=70)
    X *= np.random.default_rng(1).random(X.shape) < density
    X[:, 5] = 0
    on_card = FORMS[form](X)
    found = treadle.LogisticRegression(tol=1e-10).fit(on_card, y)
    assert found.device_.startswith("gpu")
    assert_same_fit(found, treadle.LogisticRegression(tol=1e-10, device="cpu").fit(X, y), 1e-3)
    assert_close(found.decision_function(on_card), found.decision_function(X), 1e-3)


@pytest.mark.parametrize("form", ["cupy", "torch csr"])
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_each_estimator_gives_the_hosts_model(estimator, form):
    X, y = sample_for(estimator)
    estimator = clone(estimator).set_params(tol=1e-7)
    assert_same_fit(clone(estimator).fit(FORMS[form](X), FORMS["cupy"](y)), estimator.fit(X, y), 2e-2)


@pytest.mark.parametrize("form", ["cupy", "cupy repeats"])
def test_the_gap_holds_with_free_intercepts_and_long_rows(form):
    X, y = sample(3, rows=3000)
    X = 300 * X + 1000

    def objective(fit):
        return np.square(fit.coef_).sum() / 2 - fit.predict_log_proba(X)[np.arange(len(y)), y].sum()

    least = objective(treadle.LogisticRegression(tol=1e-9, max_iter=1000, device="cpu").fit(X, y))
    rough = treadle.LogisticRegression(tol=1e-2, max_iter=1000).fit(FORMS[form](X), y)
    assert 1 - least / objective(rough) <= rough.gap_ + 1e-12 <= 1.1e-2


@pytest.mark.parametrize("form", ["cupy", "cupy csc", "torch coo"])
def test_the_row_of_a_nan_is_named(form):
    X, y = sample()
    X[7, 2] = np.nan
    with pytest.raises(ValueError, match=r"row 8.*NaN"):
        treadle.Ridge().fit(FORMS[form](X), y)


def test_a_bad_index_and_the_wrong_device_are_refused():
    X, y = sample()
    on_card = FORMS["cupy csr"](X)
    with pytest.raises(ValueError, match="the data are on gpu"):
        treadle.Ridge(device="cpu").fit(on_card, y)
    on_card.indices[3] = 2**30
    with pytest.raises(ValueError, match="X is not valid"):
        treadle.Ridge().fit(on_card, y)
