"""A prepared matrix as a SciPy LinearOperator."""

import sys
from contextlib import nullcontext
from typing import Any, NoReturn

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike
from scipy.sparse.linalg import LinearOperator

from treadle import _memory
from treadle._operand import Operand
from treadle._prepared import Prepared


def _number_type(dtype: DTypeLike | None) -> str | None:
    name = None if dtype is None else np.dtype(dtype).name
    if name not in (None, "float32", "float64"):
        raise ValueError(f"dtype must be float32 or float64, not {name}")
    return name


def _as_dense(x: Any) -> Any:
    """One of CuPy's or PyTorch's arrays as it is, and anything else as NumPy's."""
    is_sparse_tensor = _memory.is_tensor(x) and x.layout != sys.modules["torch"].strided
    if sp.issparse(x) or _memory.is_cupy_sparse(x) or is_sparse_tensor:
        raise TypeError("a Matrix multiplies dense arrays, or another LinearOperator, but not a sparse matrix")
    if _memory.is_tensor(x) or _memory.is_cupy_dense(x):
        return x
    array = np.asarray(x)
    if array.dtype.kind not in "biufc":
        raise ValueError(f"a Matrix multiplies numbers, not {array.dtype}")
    return array


class Matrix(LinearOperator):  # type: ignore[misc]
    """A real matrix that is copied once into a layout for fast products, on the CPU or a GPU.

    Parameters
    ----------
    matrix : array or sparse matrix
        Of NumPy, SciPy, pandas, CuPy or PyTorch. It may be changed or freed afterwards.
    dtype : float32 or float64, optional
        The precision of the products, and so the type of their results. The default is float32 for floats of 32 bits
        or fewer, and otherwise float64.
    check_finite : bool
        Whether to refuse NaN and infinity, in the matrix and in vectors. Otherwise they spread as in a plain loop.
    device : "auto", "cpu", "gpu" or "gpu:N"
        "auto" takes a GPU if the matrix is large, or is already there.
    threads : int, optional
        The default is every core that the process may use.
    """

    def __init__(
        self,
        matrix: Any,
        *,
        dtype: DTypeLike | None = None,
        check_finite: bool = True,
        device: str = "auto",
        threads: int | None = None,
    ) -> None:
        with np.errstate(over="ignore"):
            operand = Operand(matrix, _number_type(dtype))
        if check_finite and not _memory.is_finite(operand.values):
            raise ValueError(f"the matrix holds NaN, infinity or a number too large for {operand.number_type}")
        super().__init__(operand.number_type, operand.shape)
        self._prepared = Prepared(operand, device, threads)
        self._number_type = operand.number_type
        self._checks_finite = check_finite
        self._is_transposed = False

    @property
    def device(self) -> str:
        """Where it lives: "cpu" or "gpu:N"."""
        return self._prepared.device

    @property
    def layout(self) -> str:
        """What it is multiplied from, such as "csr", "dense" or "panels". Its transpose may have another."""
        info = self._prepared.info
        return str((info.transposed_layout if self._is_transposed else info.layout).decode())

    @property
    def nbytes(self) -> int:
        """Of the device's memory, which it shares with its transpose."""
        return int(self._prepared.info.bytes)

    @property
    def nnz(self) -> int:
        """The entries that it was given; for a dense matrix, all of its cells."""
        return int(self._prepared.info.entries)

    def _multiply_real(self, x: Any, transposed: bool) -> Any:
        if _memory.is_tensor(x) and _memory.card_of(x) is None:
            return sys.modules["torch"].from_numpy(self._multiply_real(_memory.to_host(x), transposed))
        with np.errstate(over="ignore"):
            vectors = _memory.packed(x[None] if x.ndim == 1 else x.T, self._number_type)
        if self._checks_finite and not _memory.is_finite(vectors):
            raise ValueError(f"the vector holds NaN, infinity or a number too large for {self._number_type}")
        products = self._prepared.multiply(vectors, transposed != self._is_transposed)
        return products[0] if x.ndim == 1 else products.T

    def _multiply(self, x: Any, transposed: bool) -> Any:
        x = _as_dense(x)
        length = self.shape[0 if transposed else 1]
        if x.ndim not in (1, 2) or x.shape[0] != length:
            raise ValueError(f"dimension mismatch: expected shape ({length},) or ({length}, k), not {tuple(x.shape)}")
        if getattr(x.dtype, "kind", None) != "c" and not getattr(x.dtype, "is_complex", False):
            return self._multiply_real(x, transposed)
        with x.device if _memory.is_cupy_dense(x) else nullcontext():
            return self._multiply_real(x.real, transposed) + 1j * self._multiply_real(x.imag, transposed)

    def _multiply_one(self, x: Any, transposed: bool) -> Any:
        x = _as_dense(x)
        if x.ndim == 2 and x.shape[1] != 1:
            raise ValueError(f"dimension mismatch: expected one vector, not shape {tuple(x.shape)}")
        return self._multiply(x, transposed)

    def _multiply_several(self, x: Any, transposed: bool) -> Any:
        x = _as_dense(x)
        if x.ndim != 2:
            raise ValueError(f"expected an array of 2 dimensions, not {x.ndim}")
        return self._multiply(x, transposed)

    # SciPy's public methods are replaced too, because they would turn a card's arrays into NumPy's.

    def matvec(self, x: Any) -> Any:
        """A x. The result is of the same library as x, and on the same device."""
        return self._multiply_one(x, False)

    def rmatvec(self, x: Any) -> Any:
        """A' x."""
        return self._multiply_one(x, True)

    def matmat(self, X: Any) -> Any:
        """A X. The columns of X share passes over A."""
        return self._multiply_several(X, False)

    def rmatmat(self, X: Any) -> Any:
        """A' X."""
        return self._multiply_several(X, True)

    _matvec, _rmatvec, _matmat, _rmatmat = matvec, rmatvec, matmat, rmatmat

    def dot(self, x: Any) -> Any:
        """The product with an array, or the operator that is its product with a number or another operator."""
        return super().dot(x) if isinstance(x, LinearOperator) or np.isscalar(x) else self._multiply(x, False)

    def __rmatmul__(self, x: Any) -> Any:
        if isinstance(x, LinearOperator) or np.isscalar(x):
            return super().__rmatmul__(x)
        x = _as_dense(x)
        return self._multiply(x.T, True).T if x.ndim == 2 else self._multiply(x, True)

    def _transpose(self) -> "Matrix":
        view = object.__new__(type(self))
        view.__dict__ = self.__dict__ | {"shape": self.shape[::-1], "_is_transposed": not self._is_transposed}
        return view

    _adjoint = _transpose

    def __repr__(self) -> str:
        return f"<{self.shape[0]}x{self.shape[1]} Matrix of {self.dtype}, as {self.layout} on {self.device}>"

    def __copy__(self) -> "Matrix":
        return self  # it never changes

    def __deepcopy__(self, _memo: Any) -> "Matrix":
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Matrix cannot be pickled, since its layout belongs to a device: pickle what it was made of")
