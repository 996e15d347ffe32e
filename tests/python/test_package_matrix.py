"""treadle.Matrix, against SciPy's products and inside SciPy's solvers."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy.sparse import linalg
from treadle import Matrix

ROWS, COLUMNS = 37, 23
TOLERANCES = {"float32": 2e-5, "float64": 1e-13}


def numbers(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


@pytest.fixture
def dense():
    return numbers(ROWS, COLUMNS, seed=1) * (numbers(ROWS, COLUMNS, seed=2) > 0.8)


def assert_close(found, expected, dtype="float64"):
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected, rtol=0, atol=TOLERANCES[dtype], equal_nan=False)


def with_long_indices(dense):
    matrix = sp.csr_array(dense)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


def with_repeated_cells(dense):
    half = sp.coo_array(dense / 2)
    return sp.coo_array((np.tile(half.data, 2), (np.tile(half.row, 2), np.tile(half.col, 2))), dense.shape)


FORMS = {
    **{name: getattr(sp, f"{name}_array") for name in ("csr", "csc", "coo", "bsr", "lil", "dok", "dia")},
    "csr_matrix": sp.csr_matrix,
    "long indices": with_long_indices,
    "repeated cells": with_repeated_cells,
    "rows": np.array,
    "columns": np.asfortranarray,
    "strided": lambda dense: np.repeat(dense, 2, axis=1)[:, ::2],
    "swapped bytes": lambda dense: dense.astype(dense.dtype.newbyteorder()),
    "lists": np.ndarray.tolist,
    "pandas": pd.DataFrame,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_matrix_gives_the_same_products(form, dense, device):
    matrix, x, y = Matrix(FORMS[form](dense), device=device), numbers(COLUMNS), numbers(ROWS)
    assert (matrix.shape, matrix.dtype) == (dense.shape, np.float64)
    assert_close(matrix @ x, dense @ x)
    assert_close(matrix.rmatvec(y), dense.T @ y)


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("form", ["csr", "rows"])
def test_every_way_to_multiply(form, dtype, dense, device):
    matrix = Matrix(FORMS[form](dense.astype(dtype)), device=device)
    x, xs, y, ys = numbers(COLUMNS), numbers(COLUMNS, 19), numbers(ROWS), numbers(ROWS, 3)
    for found, expected in [
        (matrix.matvec(x), dense @ x),
        (matrix.matvec(x[:, None]), dense @ x[:, None]),
        (matrix.matmat(xs), dense @ xs),
        (matrix @ xs[::-1, ::2], dense @ xs[::-1, ::2]),
        (matrix.rmatmat(ys), dense.T @ ys),
        (matrix.T @ y, dense.T @ y),
        (matrix.H.rmatvec(x), dense @ x),
        (matrix.T.T @ list(x), dense @ x),
        (y @ matrix, y @ dense),
        (ys.T @ matrix, ys.T @ dense),
        ((matrix.T @ matrix) @ x, dense.T @ dense @ x),
        ((matrix + matrix).T @ ys, 2 * dense.T @ ys),
    ]:
        assert (type(found), found.dtype) == (np.ndarray, dtype)
        assert_close(found, expected, dtype)


@pytest.mark.parametrize(("dtype", "complex_type"), [("float32", "complex64"), ("float64", "complex128")])
def test_vectors_of_other_types(dtype, complex_type, dense, device):
    matrix, z = Matrix(dense, dtype=dtype, device=device), numbers(ROWS, 2) + 1j * numbers(ROWS, 2, seed=3)
    assert (matrix.H @ z).dtype == complex_type
    assert_close(matrix.H @ z, dense.T @ z, dtype)
    for whole in (np.arange(COLUMNS, dtype=np.int8) % 3, np.arange(COLUMNS) % 2 == 0):
        assert_close(matrix @ whole, dense @ whole, dtype)


def test_a_matrix_of_integers_multiplies_in_double():
    assert (Matrix([[2**40 + 1, 1]]) @ [1, 0.5]).tolist() == [2**40 + 1.5]


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (0, 0), (3, 2)])
@pytest.mark.parametrize("form", ["csr", "rows"])
def test_a_matrix_without_entries(form, shape, device):
    matrix = Matrix(FORMS[form](np.zeros(shape)), device=device)
    assert_close(matrix @ np.ones(shape[1]), np.zeros(shape[0]))
    assert_close(matrix.T @ np.ones((shape[0], 2)), np.zeros((shape[1], 2)))
    assert (matrix @ np.ones((shape[1], 0))).shape == (shape[0], 0)


def test_scipys_solvers_take_it(dense, device):
    matrix, b = Matrix(sp.csr_array(dense), device=device), numbers(ROWS)
    gram = dense.T @ dense + np.eye(COLUMNS)
    square = Matrix(gram, device=device)
    least_squares = linalg.lsqr(matrix, b, atol=1e-14, btol=1e-14, iter_lim=500)[0]
    for found, expected in [
        (least_squares, np.linalg.lstsq(dense, b, rcond=None)[0]),
        (gram @ linalg.cg(square, b[:COLUMNS], rtol=1e-12)[0], b[:COLUMNS]),
        (np.sort(linalg.svds(matrix, 3)[1]), np.linalg.svd(dense)[1][2::-1]),
        (np.sort(linalg.eigsh(square, 3)[0]), np.linalg.eigvalsh(gram)[-3:]),
    ]:
        np.testing.assert_allclose(found, expected, atol=1e-8, equal_nan=False)


def test_threads_may_share_it(device):
    source = sp.random_array((3000, 2000), density=0.01, format="csr", random_state=0)
    matrix = Matrix(source, device=device, threads=1)
    vectors = [numbers(3000, 1 + seed % 3, seed=seed) for seed in range(40)]
    with ThreadPoolExecutor(4) as pool:
        for y, found in zip(vectors, pool.map(matrix.rmatmat, vectors), strict=True):
            assert_close(found, source.T @ y)


def test_the_copies_that_a_card_needs_are_made_rightly(dense):
    """The library's own vectors work alike on both devices, so the CPU can stand in."""
    prepared = Matrix(sp.csr_array(dense), device="cpu")._prepared
    for count, transposed in [(1, False), (1, True), (3, True), (2, False)]:
        operator = dense.T if transposed else dense
        vectors, products = numbers(count, operator.shape[1]), np.empty((count, operator.shape[0]))
        prepared._multiply_copies(vectors, products, transposed)
        assert_close(products, vectors @ operator.T)


def test_it_describes_itself(dense):
    matrix = Matrix(sp.csr_array(dense))
    assert (matrix.device, matrix.layout, matrix.nnz) == ("cpu", "csr", np.count_nonzero(dense))
    assert matrix.T.nbytes == matrix.nbytes >= 8 * matrix.nnz
    assert repr(Matrix(dense).T) == f"<{COLUMNS}x{ROWS} Matrix of float64, as dense on cpu>"


def test_it_neither_changes_nor_keeps_the_callers_arrays(device):
    source, x = sp.csr_array(([1.0, 2, 4], [1, 0, 1], [0, 3]), (1, 2)), np.array([1.0, 10])
    x.flags.writeable = False
    transpose = Matrix(source, device=device).T
    assert (source.data.tolist(), source.indices.tolist()) == ([1, 2, 4], [1, 0, 1])
    source.data[:] = 0
    assert (x @ transpose).tolist() == [52]


def test_it_can_be_copied_but_not_pickled(dense):
    matrix = Matrix(dense)
    assert copy.copy(matrix) is copy.deepcopy(matrix) is matrix
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(matrix)


def test_nan_spreads_if_it_is_let_in(device):
    matrix = Matrix(sp.csr_array([[np.nan, 0, 0], [0, 2, 0], [0, 0, 3]]), check_finite=False, device=device)
    np.testing.assert_array_equal(matrix @ [1, np.inf, 1], [np.nan, np.inf, 3])


def spoilt(form, **arrays):
    matrix = FORMS[form](np.eye(3))
    for name, array in arrays.items():
        setattr(matrix, name, np.array(array))
    return matrix


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (np.ones(3), {}, "2 dimensions"),
        (sp.coo_array(np.ones(3)), {}, "2 dimensions"),
        ([[1j]], {}, "real numbers"),
        ([["a"]], {}, "real numbers"),
        ([[np.nan]], {}, "NaN"),
        (sp.csr_array([[np.inf]]), {}, "infinity"),
        ([[1e300]], {"dtype": "float32"}, "too large for float32"),
        ([[1]], {"dtype": int}, "float32 or float64"),
        ([[1]], {"device": "tpu"}, "unknown device"),
        ([[1]], {"threads": -1}, "threads"),
        (spoilt("csr", indices=[0, 1, 3]), {}, "column"),
        (spoilt("csc", indices=[0, -1, 2]), {}, "row"),
        (spoilt("csr", indices=[0, 1, 2**32]), {}, "column"),
        (spoilt("csr", indices=[0, 1]), {}, "malformed"),
        (spoilt("csr", indices=[0, 1, 1.5]), {}, "malformed"),
        (spoilt("csr", indptr=[0, 3, 1, 3]), {}, "start"),
        (spoilt("csr", indptr=[0, 1, 2, 9]), {}, "malformed"),
        (spoilt("csr", indptr=[0, 3]), {}, "malformed"),
        (spoilt("coo", row=[0, 1, 7]), {}, "row"),
        (spoilt("bsr", indices=[0, 1, 7]), {}, "malformed"),
    ],
)
def test_a_bad_matrix_is_refused(source, options, cause):
    with pytest.raises(ValueError, match=cause):
        Matrix(source, **options)


@pytest.mark.parametrize(
    ("method", "x", "cause"),
    [
        ("dot", np.ones(2), r"expected shape \(3,\)"),
        ("rmatvec", np.ones(3), r"expected shape \(2,\)"),
        ("dot", np.ones((3, 1, 1)), "dimension mismatch"),
        ("matvec", np.ones((3, 2)), "one vector"),
        ("matmat", np.ones(3), "2 dimensions"),
        ("dot", ["a", "b", "c"], "numbers"),
        ("dot", [1, np.nan, 1], "NaN"),
    ],
)
def test_a_bad_vector_is_refused(method, x, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(Matrix(np.ones((2, 3))), method)(x)


def test_a_sparse_vector_is_refused():
    with pytest.raises(TypeError, match="sparse"):
        Matrix(np.eye(2)) @ sp.eye_array(2)


def cupy_card():
    cupy, sparse = pytest.importorskip("cupy"), pytest.importorskip("cupyx.scipy.sparse")
    return SimpleNamespace(
        put=cupy.asarray,
        get=cupy.asnumpy,
        holds=lambda array: isinstance(array, cupy.ndarray),
        sparse=lambda dense, form: getattr(sparse, f"{form}_matrix")(getattr(sp, f"{form}_matrix")(dense)),
        side_stream=lambda: cupy.cuda.Stream(non_blocking=True),
    )


def torch_card():
    torch = pytest.importorskip("torch")
    return SimpleNamespace(
        put=lambda array: torch.as_tensor(array).cuda(),
        get=lambda tensor: tensor.cpu().numpy(),
        holds=lambda array: isinstance(array, torch.Tensor) and array.is_cuda,
        sparse=lambda dense, form: torch.as_tensor(dense).to_sparse(layout=getattr(torch, f"sparse_{form}")).cuda(),
        side_stream=lambda: torch.cuda.stream(torch.cuda.Stream()),
    )


@pytest.fixture(params=[pytest.param(make, marks=pytest.mark.gpu) for make in (cupy_card, torch_card)])
def card(request):
    return request.param()


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "rows", "columns", "host"])
def test_arrays_on_the_card_stay_there(card, form, dtype, dense):
    typed = dense.astype(dtype)
    if form == "host":
        matrix = Matrix(sp.csr_array(typed), device="gpu")
    elif form in ("rows", "columns"):
        matrix = Matrix(card.put(typed) if form == "rows" else card.put(typed.T.copy()).T)
    else:
        matrix = Matrix(card.sparse(typed, form))
    assert (matrix.device, matrix.dtype) == ("gpu:0", dtype)
    x, ys, whole = numbers(COLUMNS), numbers(ROWS, 5), np.arange(COLUMNS) % 3
    z = x + 1j * numbers(COLUMNS, seed=3)
    for found, expected in [
        (matrix @ card.put(x), dense @ x),
        (matrix.rmatmat(card.put(ys)), dense.T @ ys),
        (matrix.T @ card.put(ys)[:, 1], dense.T @ ys[:, 1]),
        (card.put(ys).T @ matrix, ys.T @ dense),
        (matrix @ card.put(whole), dense @ whole),
        (matrix @ card.put(z).conj(), dense @ z.conj()),
    ]:
        assert card.holds(found)
        assert_close(card.get(found), expected, dtype)
    assert_close(matrix @ x, dense @ x, dtype)


def test_work_on_the_callers_stream_comes_first(card):
    size = 1 << 22
    matrix = Matrix(sp.eye_array(size, dtype="float32", format="csr"), check_finite=False, device="gpu")
    with card.side_stream():
        x = card.put(np.zeros(size, "float32"))
        for _ in range(200):
            x += 1
        assert (card.get(matrix @ x) == 200).all()


def test_bad_arrays_on_the_card_are_refused(card):
    with pytest.raises(ValueError, match="the matrix is on cpu"):
        Matrix(np.eye(2), device="cpu") @ card.put(np.ones(2))
    with pytest.raises(ValueError, match="the data are on gpu:0"):
        Matrix(card.put(np.eye(2)), device="cpu")
    with pytest.raises(ValueError, match="NaN"):
        Matrix(card.put(np.full((2, 2), np.nan)))
    with pytest.raises(ValueError, match="NaN"):
        Matrix(card.put(np.eye(2))) @ card.put(np.full(2, np.nan))


def test_pytorchs_tensors_on_the_host_give_tensors(dense):
    torch = pytest.importorskip("torch")
    x = numbers(COLUMNS)
    found = Matrix(torch.as_tensor(dense).to_sparse_coo(), device="cpu") @ torch.tensor(x, requires_grad=True)
    assert isinstance(found, torch.Tensor)
    assert_close(found.numpy(), dense @ x)
